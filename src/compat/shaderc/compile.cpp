// The functions of shaderc.h that compile, and those on their results.

#include <cstring>
#include <memory>
#include <new>

#include "compat/common/foreign_includer.h"
#include "compat/shaderc/objects.h"
#include "external/glslang/stage.h"
#include "external/spirv_tools/spirv_tools.h"
#include "glsl/include_log.h"
#include "glsl/settings.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::shaderc {
namespace {

using glslc::Mode;

// As in shaderc, a version that it does not know stands for the oldest.
std::string target_env_of(const shaderc_compile_options& options) {
  const uint32_t version = options.target_version;
  const uint32_t minor = (version - shaderc_env_version_vulkan_1_0) >> 12;
  const bool is_vulkan = version % 0x1000 == 0 && minor <= 4;
  if (options.target == shaderc_target_env_vulkan && version != shaderc_env_version_opengl_4_5)
    return formatted("vulkan1.{}", is_vulkan ? minor : 0);
  if (options.target == shaderc_target_env_opengl && !is_vulkan) return "opengl";
  fail("the target environment {} with version {} is not supported", static_cast<int>(options.target), version);
}

ForeignIncluder includer_of(const shaderc_compile_options& options) {
  const auto open = [&](const IncludeRequest& request) -> ForeignIncluder::File {
    if (options.resolve == nullptr || options.release == nullptr) return {{.error = "no include callbacks are set"}};
    shaderc_include_result* const file =
        options.resolve(options.user_data, request.name.data(),
                        request.quoted ? shaderc_include_type_relative : shaderc_include_type_standard,
                        request.includer.data(), request.depth);
    if (file == nullptr) return {};
    std::string content(std::string_view(file->content, file->content_length));
    if (file->source_name_length == 0) return {{.error = std::move(content)}, file};
    return {{{file->source_name, file->source_name_length}, std::move(content)}, file};
  };
  return {open, [&](void* file) { options.release(options.user_data, static_cast<shaderc_include_result*>(file)); }};
}

struct Request {
  std::string_view source;
  shaderc_shader_kind kind;
  const char* name;
  const char* entry_point;
  const shaderc_compile_options& options;
  Mode mode;
};

Result translate_in(Mode mode, glslc::CommandLine line, const glslc::Input& input, std::string_view source) {
  line.mode = mode;
  glslc::settle(line);
  return glslc::translate_input(line, input, input.path, source);
}

// A failure without diagnostics is for want of a stage.
Result translate(const Request& request, const IncludeCallback& includer) {
  const shaderc_compile_options& options = request.options;
  if (!options.fault.ok) return options.fault;
  if (request.name == nullptr) fail("the input's name is null");
  glsl::IncludeLog includes;
  glslc::CommandLine line = options.line;
  line.options.target_env = target_env_of(options);
  line.extras.default_version = 110;  // too old for SPIR-V, so a source needs #version
  line.options.glsl.language = SourceLanguage::Glsl;
  line.options.glsl.includer = [&](const IncludeRequest& include) { return includes.ask(includer, include); };
  for (const auto& [name, value] : options.macros) line.extras.preamble += formatted("#define {} {}\n", name, value);

  glslc::Input input{request.name, forced_stage(request.kind), options.is_hlsl,
                     request.entry_point != nullptr ? request.entry_point : ""};
  if (request.mode == Mode::Preprocess || input.stage.empty()) {
    // shaderc preprocesses every shader as a vertex shader, and takes no stage from its name.
    input.stage = "vert";
    Result text = translate_in(Mode::Preprocess, line, input, request.source);
    if (request.mode == Mode::Preprocess || !text.ok) return text;
    const std::optional<Stage> named = stage_from_pragma(text.output);
    input.stage = named ? std::string(stage_info(*named).extension) : default_stage(request.kind);
    if (input.stage.empty()) return {};
    includes.rewind();
  }
  return translate_in(request.mode, std::move(line), input, request.source);
}

void set_output(shaderc_compilation_result& result, const std::string& output) {
  result.status = shaderc_compilation_status_success;
  result.length = output.size();
  result.words.resize(output.size() / sizeof(uint32_t) + 1);
  std::memcpy(result.words.data(), output.data(), output.size());
}

// `fill` gets the default options in place of null. If it throws, the status stays an internal error.
template <class Fill>
shaderc_compilation_result_t make_result(shaderc_compile_options_t options, Fill fill) noexcept {
  std::unique_ptr<shaderc_compilation_result> result;
  try {
    static const shaderc_compile_options defaults;
    result = std::make_unique<shaderc_compilation_result>();
    fill(options != nullptr ? *options : defaults, *result);
  } catch (...) {
    if (result) result->status = shaderc_compilation_status_internal_error;
  }
  return result.release();
}

shaderc_compilation_result_t compile_to(Mode mode, std::string_view source, shaderc_shader_kind kind, const char* name,
                                        const char* entry_point, shaderc_compile_options_t given) {
  return make_result(given, [&](const shaderc_compile_options& options, shaderc_compilation_result& result) {
    Result compiled;
    run_with_includer(includer_of(options), [&](const IncludeCallback& includer) {
      attempt(compiled, "", [&] { compiled = translate({source, kind, name, entry_point, options, mode}, includer); });
    });
    for (Diagnostic& diagnostic : compiled.diagnostics) {
      ++(diagnostic.severity == Severity::Error ? result.errors : result.warnings);
      if (diagnostic.file.empty()) diagnostic.file = name != nullptr && *name != 0 ? name : "shaderc";
      result.messages += glslc::message_line(std::move(diagnostic));
    }
    result.status =
        result.errors > 0 ? shaderc_compilation_status_compilation_error : shaderc_compilation_status_invalid_stage;
    if (compiled.ok) set_output(result, compiled.output);
  });
}

shaderc_compilation_result_t assemble(const char* source, size_t size, shaderc_compile_options_t given) {
  return make_result(given, [&](const shaderc_compile_options& options, shaderc_compilation_result& result) {
    result.status = shaderc_compilation_status_invalid_assembly;
    if (source == nullptr) return;
    try {
      set_output(result, assemble_spirv(clean_text({source, size}), target_env_of(options)));
    } catch (const CompileError&) {
      const Diagnostic error = describe_current_exception("");
      result.errors = 1;
      result.messages = (error.line > 0 ? formatted("{}:{}: ", error.line, error.column) : "") + error.message;
    }
  });
}

}  // namespace
}  // namespace sheen::shaderc

shaderc_compiler_t shaderc_compiler_initialize() { return new (std::nothrow) shaderc_compiler; }
void shaderc_compiler_release(shaderc_compiler_t compiler) { delete compiler; }

shaderc_compilation_result_t shaderc_compile_into_spv(shaderc_compiler_t /*compiler*/, const char* source, size_t size,
                                                      shaderc_shader_kind kind, const char* name,
                                                      const char* entry_point, shaderc_compile_options_t options) {
  return sheen::shaderc::compile_to(sheen::glslc::Mode::Compile, {source, size}, kind, name, entry_point, options);
}

shaderc_compilation_result_t shaderc_compile_into_spv_assembly(shaderc_compiler_t /*compiler*/, const char* source,
                                                               size_t size, shaderc_shader_kind kind, const char* name,
                                                               const char* entry_point,
                                                               shaderc_compile_options_t options) {
  return sheen::shaderc::compile_to(sheen::glslc::Mode::Disassemble, {source, size}, kind, name, entry_point, options);
}

shaderc_compilation_result_t shaderc_compile_into_preprocessed_text(shaderc_compiler_t /*compiler*/, const char* source,
                                                                    size_t size, shaderc_shader_kind kind,
                                                                    const char* name, const char* entry_point,
                                                                    shaderc_compile_options_t options) {
  return sheen::shaderc::compile_to(sheen::glslc::Mode::Preprocess, {source, size}, kind, name, entry_point, options);
}

shaderc_compilation_result_t shaderc_assemble_into_spv(shaderc_compiler_t /*compiler*/, const char* source, size_t size,
                                                       shaderc_compile_options_t options) {
  return sheen::shaderc::assemble(source, size, options);
}

shaderc_compilation_status shaderc_result_get_compilation_status(shaderc_compilation_result_t result) {
  return result->status;
}
const char* shaderc_result_get_bytes(shaderc_compilation_result_t result) {
  return reinterpret_cast<const char*>(result->words.data());
}
size_t shaderc_result_get_length(shaderc_compilation_result_t result) { return result->length; }
const char* shaderc_result_get_error_message(shaderc_compilation_result_t result) { return result->messages.c_str(); }
size_t shaderc_result_get_num_warnings(shaderc_compilation_result_t result) { return result->warnings; }
size_t shaderc_result_get_num_errors(shaderc_compilation_result_t result) { return result->errors; }
void shaderc_result_release(shaderc_compilation_result_t result) { delete result; }

void shaderc_get_spv_version(unsigned int* version, unsigned int* revision) {
  *version = spv::Version;
  *revision = spv::Revision;
}

bool shaderc_parse_version_profile(const char* text, int* version, shaderc_profile* profile) try {
  const sheen::glsl::Version parsed = sheen::glsl::parse_glsl_version(text);
  if (parsed.number == 0) return false;
  *version = static_cast<int>(parsed.number);
  *profile = static_cast<shaderc_profile>(parsed.profile);
  return true;
} catch (const std::exception&) {
  return false;
}
