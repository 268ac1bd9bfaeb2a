#include "api/execute/run_shader.h"

#include <set>

#include "api/session/jobs.h"
#include "execute/device/rules.h"
#include "execute/dispatch/file_bindings.h"
#include "execute/interpreter/execute.h"
#include "execute/scripts/build_shader.h"
#include "external/glslang/stage.h"
#include "ir/annotations.h"
#include "platform/files.h"
#include "support/source_text.h"

namespace sheen {
namespace {

run::SpecConstant parse_constant(const Shader& shader, const std::string& name, const std::string& value) {
  for (const Id id : shader.globals) {
    const std::optional<uint32_t> number = decoration_value(shader, id, spv::Decoration::SpecId);
    if (!number || (name != name_of(shader, id) && name != formatted("{}", *number))) continue;
    const std::optional<text::NumberType> type = text::number_type(shader[shader.type_of(id)]);
    if (!type && (value == "true" || value == "1" || value == "false" || value == "0")) {
      return {*number, value == "true" || value == "1"};
    }
    const std::optional<uint64_t> bits = type ? text::parse_number(*type, value) : std::nullopt;
    if (!bits) fail("the specialisation constant '{}' cannot be '{}'", name, value);
    return {*number, *bits, type->width / 8};
  }
  fail("the shader has no specialisation constant '{}'", name);
}

void check_outputs(const ShaderRun& request) {
  std::set<std::string_view> paths;
  for (const auto& [name, path] : request.outputs) {
    if (language_from_path(path)) fail("will not write data to {}, which is named like a shader", path);
    if (is_same_regular_file(path, request.shader)) fail("will not write data to {}, which is the shader", path);
    if (path != standard_stream && !paths.insert(path).second) fail("two outputs would go to {}", path);
  }
}

run::Memory parse_push_constants(const run::Reflection& reflection, const std::string& values) {
  if (!reflection.push_constants) {
    if (!values.empty()) fail("the shader uses no push constants");
    return {};
  }
  const ContentLayout layout = block_layout(reflection, reflection.push_constants, true);
  if (values.empty()) fail("the shader needs --push, with {} values", layout.head.fields.size());
  return parse_contents(layout, values, "--push");
}

// Only a fault pays for debug information: the dispatch runs again with it, to learn the source line.
std::optional<Diagnostic> locate_fault(const std::string& path, std::string source, run::ComputeShader shader,
                                       const run::Dispatch& work, run::Device& device, Options options) {
  const Language language = detect_language(path, source);
  if (!is_source(language) && language != Language::SpirvAssembly) return std::nullopt;
  if (language == Language::SpirvAssembly) source = script::with_own_lines(path, clean_text(source));
  options.glsl.debug_info = true;
  try {
    script::Context repeated{compile};
    shader.words = script::words_of(script::compile_for_device(path, source, options, repeated));
    device.load(shader)->dispatch(work);
  } catch (const run::cpu::Fault& fault) {
    return fault.diagnostic;
  } catch (const CompileError&) {
    return std::nullopt;  // the fault matters more than why it has no line
  }
  return std::nullopt;
}

}  // namespace

void run_shader(const ShaderRun& request, run::Device& device, Options options, script::Context& context) {
  check_outputs(request);
  const std::string source = read_file(request.shader);
  if (!stage_from_path(request.shader)) options.glsl.stage = "comp";
  // Flags name what the source has, whatever optimisation leaves of it.
  const Options as_written{.level = Level::Off, .target_env = options.target_env, .glsl = options.glsl};
  const Result compiled = compile(request.shader, source, script::for_device(as_written));
  const std::string module = output_or_throw(compiled, context.warnings, context.log);
  run::ComputeShader shader{script::words_of(module), request.entry_point};
  if (!request.constants.empty()) {
    const run::Reflection unspecialised(shader);
    for (const auto& [name, value] : request.constants) {
      shader.constants.push_back(parse_constant(unspecialised.shader, name, value));
    }
  }
  const run::Reflection reflection(shader);
  const FileBindings files(reflection, request);
  const run::Dispatch work{request.groups ? *request.groups : files.groups_for_first_output(), files.bindings(),
                           parse_push_constants(reflection, request.push_constants)};
  check_rules(reflection, work, device);

  shader.words = script::words_of(script::compile_for_device(request.shader, module, options, context));
  if (!device.prints() && module.find("NonSemantic.DebugPrintf") != std::string::npos) {
    context.warnings.push_back(
        {.severity = Severity::Warning, .file = request.shader, .message = "only --device=cpu shows debug printf"});
  }
  const std::unique_ptr<run::ComputePipeline> pipeline = device.load(shader);
  std::map<run::Memory*, run::Memory> originals;
  for (const run::Binding& binding : work.bindings) {
    for (const run::Descriptor& descriptor : binding.elements) originals[descriptor.memory] = *descriptor.memory;
  }
  try {
    context.dispatch(*pipeline, work);
  } catch (run::cpu::Fault& fault) {
    for (const auto& [memory, original] : originals) *memory = original;
    Diagnostic& found = fault.diagnostic;
    if (found.line == 0) found = locate_fault(request.shader, source, shader, work, device, options).value_or(found);
    if (found.file == request.shader) found.excerpt = line_of(source, found.line);
    throw;
  }
  const auto outputs = files.outputs();
  std::vector<FileContents> contents;
  for (const auto& [path, bytes] : outputs) contents.push_back({path, bytes});
  write_files_sparing(compiled.includes, contents);
}

}  // namespace sheen
