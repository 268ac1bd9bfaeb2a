// Prints what glslang's C++ API and C interface do. It is built on Sheen's libraries and on the real ones, and both
// must print glslang.txt.

#define ENABLE_HLSL

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <functional>
#include <iostream>
#include <utility>

#include "summary.h"

namespace {

const char* const textured = R"(#version 450
layout(binding = 1) uniform texture2D picture;
layout(binding = 2, set = 1) uniform sampler filtering;
layout(binding = 3) uniform Unused { float a; vec3 b; } unused;
layout(location = 0) out vec4 color;
void main() { color = texture(sampler2D(picture, filtering), vec2(0)); })";
const char* const including =
    "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"outer.h\"\nlayout(location = WHERE) "
    "out vec4 v; void main() {}";
const std::map<std::string, std::string> files{{"outer.h", "#include \"inner.h\"\n"}, {"inner.h", "#define WHERE 3\n"}};

class Includer : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    std::cout << "  local " << name << " from '" << includer << "', depth " << depth << "\n";
    return depth == 1 ? includeSystem(name, includer, depth) : nullptr;
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/, size_t /*depth*/) override {
    const std::string& text = files.at(name);
    return new IncludeResult(name, text.data(), text.size(), nullptr);
  }
  void releaseInclude(IncludeResult* result) override {
    if (result != nullptr) std::cout << "  release " << result->headerName << "\n";
    delete result;
  }
};

struct Source {
  EShLanguage stage;
  std::vector<const char*> strings;
};

struct Job {
  std::vector<Source> sources;
  std::function<void(glslang::TShader&)> set_up;
  glslang::SpvOptions options;
  unsigned messages = EShMsgSpvRules | EShMsgVulkanRules;
  std::function<void(glslang::TShader&)> before_mapping;
  bool maps = true;
  bool generates = true;
  std::function<void(glslang::TProgram&)> inspect;
};

Job fragment(const char* text, const std::function<void(glslang::TShader&)>& set_up = {}) {
  return {{{EShLangFragment, {text}}}, set_up};
}

void show(const std::string& title, Job job) {
  std::cout << title << "\n";
  const auto messages = static_cast<EShMessages>(job.messages);
  std::deque<glslang::TShader> shaders;
  glslang::TProgram program;
  for (const Source& source : job.sources) {
    glslang::TShader& shader = shaders.emplace_back(source.stage);
    shader.setStrings(source.strings.data(), static_cast<int>(source.strings.size()));
    if (job.set_up) job.set_up(shader);
    Includer includer;
    const bool ok = shader.parse(GetDefaultResources(), 450, false, messages, includer);
    if (!ok || *shader.getInfoLog() != 0)
      std::cout << "  parsed " << ok << " " << start_of(shader.getInfoLog(), 3) << "\n";
    if (!ok) return;
    program.addShader(&shader);
  }
  const bool is_linked = program.link(messages);
  if (job.before_mapping) job.before_mapping(shaders.front());
  if (!is_linked || (job.maps && !program.mapIO())) {
    std::cout << "  not linked " << start_of(program.getInfoLog(), 1) << "\n";
    return;
  }
  if (job.inspect) return job.inspect(program);
  for (int stage = 0; job.generates && stage < EShLangCount; ++stage) {
    const glslang::TIntermediate* const intermediate = program.getIntermediate(static_cast<EShLanguage>(stage));
    if (intermediate == nullptr) continue;
    std::vector<unsigned> words;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*intermediate, words, &logger, &job.options);
    std::cout << "  " << summary_of(words) << logger.getAllMessages() << "\n";
  }
}

void show_settings() {
  show("defaults", fragment(textured));
  show("default version", fragment("void main() {}"));
  show("target",
       fragment(textured, [](auto& shader) { shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3); }));
  show("entry point alone", fragment("void main() {}", [](auto& shader) { shader.setEntryPoint("other"); }));
  show("renamed entry point", fragment("void main() {}", [](auto& shader) {
         shader.setEntryPoint("other");
         shader.setSourceEntryPoint("main");
       }));
  show("preamble", fragment("#version 450\nlayout(location = N) out f16vec4 v; void main() {}", [](auto& shader) {
         shader.setPreamble("#define N 2\n#extension GL_EXT_shader_explicit_arithmetic_types : enable\n");
       }));
  show("automatic places",
       fragment("uniform sampler2D s; in vec2 uv; out vec4 v; void main() { v = texture(s, uv); }", [](auto& shader) {
         shader.setAutoMapBindings(true);
         shader.setAutoMapLocations(true);
       }));
  Job shifted = fragment(textured, [](auto& shader) {
    shader.setShiftBinding(glslang::EResTexture, 10);
    shader.setShiftBindingForSet(glslang::EResSampler, 20, 1);
  });
  show("shifts", shifted);
  shifted.maps = false;
  show("shifts without mapIO", shifted);
  shifted.maps = true;
  shifted.before_mapping = std::exchange(shifted.set_up, nullptr);
  show("shifts after linking", shifted);
  shifted.sources.push_back({EShLangVertex, {"void main() {}"}});
  shifted.set_up = [](auto& shader) { shader.setEnvInputVulkanRulesRelaxed(); };
  show("shifts after linking relaxed stages", shifted);
  Job opengl = fragment("layout(location = 2) uniform float f; void main() {}");
  opengl.messages = EShMsgSpvRules;
  show("OpenGL", opengl);
  Job checked = fragment("#version 120\nuniform vec4 c; void main() { gl_FragColor = c; }");
  checked.messages = EShMsgDefault;
  checked.generates = false;
  show("only checked", checked);
  show("HLSL", fragment("Texture2D t : register(t4); float4 go() : SV_Target { return t.Load(0); }", [](auto& shader) {
         shader.setEnvInput(glslang::EShSourceHlsl, EShLangFragment, glslang::EShClientVulkan, 100);
         shader.setEntryPoint("go");
       }));
}

void show_generation() {
  Job job = fragment(including);
  job.options.generateDebugInfo = true;
  show("includes and lines", job);
  job = fragment(textured, [](auto& shader) { shader.setDebugInfo(true); });
  job.options.generateDebugInfo = job.options.emitNonSemanticShaderDebugInfo = true;
  job.messages |= EShMsgDebugInfo;
  show("debug information", job);
  job = fragment(textured);
  job.options.optimizeSize = job.options.validate = true;
  show("size, with the optimiser off", job);
  job.options.disableOptimizer = false;
  show("size", job);
  job.options.stripDebugInfo = true;
  show("size and no names", job);
}

void show_faults_and_links() {
  show("error", fragment("#version 450\nvoid main() { x; }"));
  show("error in a later string", {{{EShLangFragment, {"#version 450\n", "\n\n", "\nvoid main() { x; }"}}}});
  show("warning", fragment("#version 450\n#extension GL_none : enable\nvoid main() {}"));
  show("include without its extension", fragment("#version 450\n#include \"outer.h\"\nvoid main() {}"));
  show("no main", fragment("#version 450\nvoid other() {}"));
  show("two units", {{{EShLangFragment, {"void other(); void main() { other(); }"}},
                      {EShLangFragment, {"layout(location = 1) out vec4 v; void other() { v = vec4(1); }"}}}});
  const Source vertex{
      EShLangVertex,
      {"layout(location = 0) out vec2 uv; layout(binding = 0) uniform U { float f; }; void main() { uv = vec2(f); }"}};
  show("two stages",
       {{vertex, {EShLangFragment, {"layout(location = 0) in vec2 uv; void main() { gl_FragDepth = uv.x; }"}}}});
  show("types that differ", {{vertex, {EShLangFragment, {"layout(location = 0) in vec3 uv; void main() {}"}}}});
  show("blocks that differ",
       {{vertex, {EShLangFragment, {"layout(binding = 0) uniform U { int f; }; void main() {}"}}}});
  show("members that clash",
       {{vertex, {EShLangFragment, {"layout(binding = 1) uniform Other { int f; }; void main() {}"}}}});
  show("loose uniforms are shared", {{{EShLangVertex, {"uniform vec4 a; void main() { gl_PointSize = a.x; }"}},
                                      {EShLangFragment, {"uniform float b; void main() { gl_FragDepth = b; }"}}},
                                     [](auto& shader) { shader.setEnvInputVulkanRulesRelaxed(); }});
}

// The order of each list is the library's own.
void print_reflection(glslang::TProgram& program, int options) {
  using glslang::TProgram;
  std::set<std::string> lines;
  const auto add = [&](const char* list, int count, const glslang::TObjectReflection& (TProgram::*get)(int) const) {
    for (int index = 0; index < count; ++index) {
      const glslang::TObjectReflection& object = (program.*get)(index);
      std::ostringstream line;
      line << "  " << list << " " << object.name << ": offset " << object.offset << ", size " << object.size
           << ", stride " << (object.offset < 0 ? 0 : object.arrayStride) << ", members " << object.numMembers
           << ", binding " << object.getBinding() << ", location " << object.layoutLocation() << std::hex << ", type "
           << object.glDefineType;
      // glslang marks a uniform with every later stage too.
      if (get != &TProgram::getUniform) line << ", stages " << object.stages;
      if (get == &TProgram::getUniform) line << ", in '" << program.getUniformBlock(object.index).name << "'";
      lines.insert(line.str());
    }
  };
  std::cout << "  built " << program.buildReflection(options) << ", local size " << program.getLocalSize(0) << " "
            << program.getLocalSize(1) << "\n";
  add("uniform", program.getNumUniformVariables(), &TProgram::getUniform);
  add("block", program.getNumUniformBlocks(), &TProgram::getUniformBlock);
  add("variable", program.getNumBufferVariables(), &TProgram::getBufferVariable);
  add("buffer", program.getNumBufferBlocks(), &TProgram::getBufferBlock);
  add("input", program.getNumPipeInputs(), &TProgram::getPipeInput);
  add("output", program.getNumPipeOutputs(), &TProgram::getPipeOutput);
  for (const std::string& line : lines) std::cout << line << "\n";
}

void show_reflection() {
  Job job{{{EShLangVertex, {R"(
    struct Light { vec3 place; float range; };
    layout(binding = 0) uniform Scene { mat4 view; mat2x3 unused; float weights[3]; Light sun; Light lamps[2]; } scene;
    layout(push_constant) uniform Push { uvec2 id; };
    layout(location = 1) in vec3 position;
    layout(location = 2) in ivec2 idle;
    void main() { gl_Position = scene.view * vec4(position, scene.weights[id.x] + scene.sun.range + scene.lamps[id.y].range + gl_VertexIndex); })"}},
           {EShLangFragment, {R"(
    layout(push_constant) uniform Push { uvec2 id; };
    layout(binding = 1) uniform sampler2DArrayShadow shadows[4];
    layout(binding = 2) writeonly uniform uimage3D marks;
    layout(binding = 3) uniform isamplerCube sky;
    layout(binding = 4) buffer Counts { int total; vec2 each[]; } counts;
    layout(location = 1) out vec4 color;
    void main() { color = texture(shadows[id.x], vec4(0)) + counts.total + vec4(texture(sky, vec3(1))); imageStore(marks, ivec3(0), uvec4(0)); })"}}}};
  for (const int options :
       {0, EShReflectionSeparateBuffers | EShReflectionStrictArraySuffix | EShReflectionAllIOVariables}) {
    job.inspect = [&](glslang::TProgram& program) { print_reflection(program, options); };
    show("reflection " + std::to_string(options), job);
  }
  job.sources = {{EShLangCompute, {"layout(local_size_x = 8) in; void main() {}"}}};
  job.inspect = [](glslang::TProgram& program) { print_reflection(program, 0); };
  show("reflection of a workgroup", job);
}

void show_through_c(const std::string& title, const char* code, const glslang_resource_t* limits) {
  glslang_input_t input{GLSLANG_SOURCE_GLSL,
                        GLSLANG_STAGE_FRAGMENT,
                        GLSLANG_CLIENT_VULKAN,
                        GLSLANG_TARGET_VULKAN_1_2,
                        GLSLANG_TARGET_SPV,
                        GLSLANG_TARGET_SPV_1_5,
                        code,
                        100,
                        GLSLANG_NO_PROFILE};
  input.resource = limits;
  input.callbacks.include_local = [](void* /*context*/, const char* name, const char* /*includer*/, size_t /*depth*/) {
    const auto file = files.find(name);
    std::cout << "  open " << name << "\n";
    return new glsl_include_result_t{name, file->second.data(), file->second.size()};
  };
  input.callbacks.free_include_result = [](void* /*context*/, glsl_include_result_t* result) {
    std::cout << "  free " << result->header_length << " bytes\n";
    delete result;
    return 0;
  };
  std::cout << title << "\n";
  glslang_shader_t* const shader = glslang_shader_create(&input);
  glslang_program_t* const program = glslang_program_create();
  glslang_shader_set_preamble(shader, "#define N 2\n");
  glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_UBO, 5);
  glslang_program_add_shader(program, shader);
  if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input) &&
      glslang_program_link(program, 0) && glslang_program_map_io(program)) {
    glslang_program_SPIRV_generate(program, GLSLANG_STAGE_FRAGMENT);
    std::vector<unsigned> words(glslang_program_SPIRV_get_size(program));
    glslang_program_SPIRV_get(program, words.data());
    std::cout << "  " << summary_of(words) << ", messages " << (glslang_program_SPIRV_get_messages(program) != nullptr)
              << "\n";
  } else {
    std::cout << "  " << start_of(glslang_shader_get_info_log(shader), 3) << "\n";
  }
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

void show_c_interface() {
  show_through_c("C: shift", textured, glslang_default_resource());
  show_through_c("C: includes", including, glslang_default_resource());
  show_through_c("C: error", "#version 450\n\nvoid main() { x; }", glslang_default_resource());
  glslang_resource_t limits = *glslang_default_resource();
  std::string settings = "NoSuchLimit 1 MaxDrawBuffers 5 whileLoops 0";
  glslang_decode_resource_limits(&limits, settings.data());
  show_through_c("C: limits and preamble",
                 "#version 450\nlayout(location = gl_MaxDrawBuffers - N) out vec4 v; void main() {}", &limits);
  std::cout << "limits: " << sizeof limits << " bytes, " << limits.max_atomic_counter_bindings << " "
            << limits.max_dual_source_draw_buffers_ext << " " << limits.limits.while_loops << " "
            << limits.limits.do_while_loops << "\n";
}

}  // namespace

int main() {
  glslang::InitializeProcess();
  show_settings();
  show_generation();
  show_faults_and_links();
  show_reflection();
  show_c_interface();
  glslang::FinalizeProcess();
}
