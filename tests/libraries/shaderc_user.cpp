// Prints what shaderc's API does. It is built on Sheen's library and on the real one, and both must print shaderc.txt.

#include <pthread.h>

#include <functional>
#include <iostream>
#include <shaderc/shaderc.hpp>
#include <thread>

#include "summary.h"

namespace {

using shaderc::CompileOptions;
using Change = std::function<void(CompileOptions&)>;

const std::string plain = "#version 450\nvoid main() {}\n";
const std::string textured = R"(#version 450
layout(binding = 1) uniform texture2D picture;
layout(binding = 2) uniform sampler filtering;
layout(binding = 3) uniform Unused { float a; vec3 b; } unused;
layout(location = 0) out vec4 color;
void main() { color = texture(sampler2D(picture, filtering), vec2(0)); })";
const std::string unplaced =
    "#version 450\nuniform sampler2D s; in vec2 uv; out vec4 color;\nvoid main() { color = texture(s, uv); }";
const std::string warns = "#version 450\n#extension GL_none : enable\nvoid main() {}";

template <class Element>
void print_status(const std::string& title, const shaderc::CompilationResult<Element>& result) {
  std::cout << title << ": status " << result.GetCompilationStatus() << ", " << result.GetNumErrors() << " errors, "
            << result.GetNumWarnings() << " warnings; ";
}

void show(const std::string& title, const std::string& source, const Change& change = {},
          shaderc_shader_kind kind = shaderc_fragment_shader, const char* entry = "main") {
  CompileOptions options;
  if (change) change(options);
  const auto result = shaderc::Compiler().CompileGlslToSpv(source, kind, "a.comp", entry, options);
  print_status(title, result);
  // The libraries place an error of the options differently.
  const std::string message = result.GetErrorMessage();
  if (message.size() > 7 && message[7] != ' ' && !message.starts_with("error"))
    std::cout << start_of(message, 3) << " ";
  std::cout << summary_of({result.begin(), result.end()}) << "\n";
}

class Includer : public CompileOptions::IncluderInterface {
 public:
  shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* includer,
                                     size_t depth) override {
    std::cout << "  open " << name << ", type " << type << ", from " << includer << ", depth " << depth << on_thread();
    const auto found = files_.find(name);
    const bool is_found =
        found != files_.end() && (found->first != "system.h" || type == shaderc_include_type_standard);
    if (!is_found) return new shaderc_include_result{"", 0, "not here", 8, nullptr};
    return new shaderc_include_result{name, found->first.size(), found->second.data(), found->second.size(), &*found};
  }
  void ReleaseInclude(shaderc_include_result* result) override {
    const auto* const file = static_cast<Files::value_type*>(result->user_data);
    std::cout << "  release '" << (file != nullptr ? file->first : "") << "'" << on_thread();
    delete result;
  }

 private:
  using Files = std::map<std::string, std::string>;

  const char* on_thread() const { return std::this_thread::get_id() == thread_ ? "\n" : " on another thread\n"; }

  std::thread::id thread_ = std::this_thread::get_id();
  Files files_{{"outer.h", "#include <inner.h>\n"},
               {"inner.h", "#define WHERE 3\n"},
               {"system.h", "\n"},
               {"wrong.h", "\nin float unplaced;\n"}};
};

void show_stages() {
  for (int kind = 0; kind <= shaderc_glsl_default_mesh_shader; ++kind) {
    const bool has_layout = kind == 3 || kind == 4 || kind == 5 || kind == 10 || kind == 11 || kind == 12 || kind >= 26;
    if (has_layout) continue;
    const auto vulkan = [](CompileOptions& options) {
      options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    };
    show("kind " + std::to_string(kind), "#version 460\nvoid main() {}", vulkan,
         static_cast<shaderc_shader_kind>(kind));
  }
  const std::string named = "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}";
  show("pragma", named, {}, shaderc_glsl_infer_from_source);
  show("pragma before a default", named, {}, shaderc_glsl_default_fragment_shader);
  show("kind before a pragma", named);
}

void show_options() {
  show("defaults", textured);
  show("entry point of GLSL", plain, {}, shaderc_fragment_shader, "other");
  show("performance", textured, [](auto& o) { o.SetOptimizationLevel(shaderc_optimization_level_performance); });
  show("size", textured, [](auto& o) { o.SetOptimizationLevel(shaderc_optimization_level_size); });
  show("preserved bindings", textured, [](auto& o) {
    o.SetOptimizationLevel(shaderc_optimization_level_performance);
    o.SetPreserveBindings(true);
  });
  show("debug information", textured, [](auto& o) {
    o.SetOptimizationLevel(shaderc_optimization_level_performance);
    o.SetGenerateDebugInfo();
  });
  for (const uint32_t version : {0x401000, 0x403000, 0x404000, 77, 450})
    show("Vulkan " + std::to_string(version), plain,
         [&](auto& o) { o.SetTargetEnvironment(shaderc_target_env_vulkan, version); });
  show("SPIR-V 1.4", plain, [](auto& o) { o.SetTargetSpirv(shaderc_spirv_version_1_4); });
  show("OpenGL", "#version 450\nlayout(location = 2) uniform float f; void main() {}",
       [](auto& o) { o.SetTargetEnvironment(shaderc_target_env_opengl, 0); });
  show("relaxed rules", "#version 450\nuniform float f; void main() { gl_FragDepth = f; }",
       [](auto& o) { o.SetVulkanRulesRelaxed(true); });
  show("automatic places", unplaced, [](auto& o) {
    o.SetAutoBindUniforms(true);
    o.SetAutoMapLocations(true);
  });
  show("bases", textured, [](auto& o) {
    o.SetBindingBase(shaderc_uniform_kind_texture, 10);
    o.SetBindingBaseForStage(shaderc_fragment_shader, shaderc_uniform_kind_buffer, 20);
    o.SetBindingBaseForStage(shaderc_vertex_shader, shaderc_uniform_kind_sampler, 30);
  });
  show("combined samplers", textured, [](auto& o) { o.SetAutoSampledTextures(true); });
  show("HLSL offsets", textured, [](auto& o) { o.SetHlslOffsets(true); });
  const std::string limited = "#version 450\nlayout(location = gl_MaxDrawBuffers - 1) out vec4 last; void main() {}";
  show("default limit", limited);
  show("limit", limited, [](auto& o) { o.SetLimit(shaderc_limit_max_draw_buffers, 3); });
  show("macros", "#version 450\nlayout(location = TWICE(N) EMPTY) out vec4 v; void main() {}", [](auto& o) {
    o.AddMacroDefinition("N", "1");
    o.AddMacroDefinition("N", "2");
    o.AddMacroDefinition("EMPTY");
    o.AddMacroDefinition("GL_MINE");
    o.AddMacroDefinition("TWICE(x)", "x \\\n * 2");
  });
  show("forced version", "void main() {}", [](auto& o) { o.SetForcedVersionProfile(310, shaderc_profile_es); });
  show("no version", "void main() {}");
  show("no source", "");
  show(
      "HLSL", "Texture2D t : register(t4); float4 go() : SV_Target { return t.Load(0); }",
      [](auto& o) {
        o.SetSourceLanguage(shaderc_source_language_hlsl);
        o.SetHlslRegisterSetAndBinding("t4", "2", "7");
      },
      shaderc_fragment_shader, "go");
}

void show_messages() {
  show("two errors", "#version 450\nvoid main() {\n  x;\n  y;\n}");
  show("no places", unplaced);
  show("warning", warns);
  show("hidden warning", warns, [](auto& o) { o.SetSuppressWarnings(); });
  show("warning as an error", warns, [](auto& o) { o.SetWarningsAsErrors(); });
  show("both", warns, [](auto& o) {
    o.SetWarningsAsErrors();
    o.SetSuppressWarnings();
  });
  print_status("no name", shaderc::Compiler().CompileGlslToSpv(plain, shaderc_vertex_shader, nullptr));
  print_status("no result", shaderc::SpvCompilationResult());
  std::cout << "\n";
}

void show_includes() {
  const auto with_includer = [](CompileOptions& options) { options.SetIncluder(std::make_unique<Includer>()); };
  const std::string source =
      "#version 450\n#include \"outer.h\"\n#include \"system.h\"\nlayout(location = WHERE) out vec4 v; void main() {}";
  show("includes", source, with_includer);
  show("includes for OpenGL", source, [&](CompileOptions& options) {
    with_includer(options);
    options.SetTargetEnvironment(shaderc_target_env_opengl, 0);
  });
  show("missing include", "#version 450\n#include <none.h>\nvoid main() {}", with_includer);
  show("error in an include", "#version 450\n#include <wrong.h>\nvoid main() {}", with_includer);
  std::cout << "no includer: status "
            << shaderc::Compiler().CompileGlslToSpv(source, shaderc_fragment_shader, "a").GetCompilationStatus()
            << "\n";
}

void show_text() {
  const shaderc::Compiler compiler;
  CompileOptions original;
  original.AddMacroDefinition("N", "4");
  const CompileOptions options(original);
  const auto text =
      compiler.PreprocessGlsl("#version 450\n// note\nint x = N + 1;\n", shaderc_glsl_infer_from_source, "a", options);
  print_status("preprocessed", text);
  std::cout << "\n" << std::string(text.begin(), text.end());
  print_status("preprocessed without a version", compiler.PreprocessGlsl("N", shaderc_fragment_shader, "a", options));
  const auto assembly = compiler.CompileGlslToSpvAssembly(textured, shaderc_fragment_shader, "a", options);
  print_status("assembly", assembly);
  const auto module = compiler.AssembleToSpv(std::string(assembly.begin(), assembly.end()));
  std::cout << summary_of({module.begin(), module.end()}) << "\n";
  const auto wrong = compiler.AssembleToSpv("\n OpNone");
  print_status("wrong assembly", wrong);
  std::cout << start_of(wrong.GetErrorMessage(), 2) << "\n";
  for (const char* name : {"450", "310es", "150core", "451", "450cor", ""}) {
    int version = 0;
    shaderc_profile profile = shaderc_profile_none;
    std::cout << "'" << name
              << "': " << (shaderc_parse_version_profile(name, &version, &profile) ? version + profile : -1) << "\n";
  }
}

// Each of several threads compiles with the same objects.
void show_threads(size_t stack_bytes) {
  struct Work {
    const shaderc::Compiler& compiler;
    const CompileOptions& options;
    pthread_t thread;
    int modules;
  };
  const shaderc::Compiler compiler;
  CompileOptions options;
  options.SetOptimizationLevel(shaderc_optimization_level_performance);
  const auto run = [](void* context) -> void* {
    Work& work = *static_cast<Work*>(context);
    const std::string deep = "#version 450\nvoid main() { gl_FragDepth = " + std::string(900, '(') + "gl_FragCoord.z" +
                             std::string(900, ')') + "; }";
    for (const std::string& source : {textured, deep, textured}) {
      const auto result = work.compiler.CompileGlslToSpv(source, shaderc_fragment_shader, "a", work.options);
      if (result.begin() != result.end()) ++work.modules;
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  std::vector<Work> works(6, Work{compiler, options, {}, 0});
  for (Work& work : works) pthread_create(&work.thread, &attributes, run, &work);
  std::cout << "threads:";
  for (Work& work : works) {
    pthread_join(work.thread, nullptr);
    std::cout << " " << work.modules;
  }
  std::cout << "\n";
  pthread_attr_destroy(&attributes);
}

}  // namespace

int main() {
  show_stages();
  show_options();
  show_messages();
  show_includes();
  show_text();
  show_threads(STACK_BYTES);
}
