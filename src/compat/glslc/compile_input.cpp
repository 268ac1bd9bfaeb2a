#include "compat/glslc/command_line.h"

#include <algorithm>

#include "api/batch/depfile.h"
#include "api/session/with_extras.h"
#include "compat/common/outputs.h"
#include "compat/glslc/file_names.h"
#include "external/spirv_tools/spirv_tools.h"
#include "platform/files.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::glslc {
namespace {

std::string encoded(std::string module, Encoding encoding) {
  if (encoding == Encoding::Binary) return module;
  const std::string text = hex_words(module, 4, "\n");
  return encoding == Encoding::Numbers ? text + "\n" : "{" + text + "}\n";
}

// The depfile goes first, so that a new output never has an old one.
void write_outputs(const CommandLine& line, const Input& input, const FileNames& names, Result& result) {
  const bool lists = line.mode == Mode::ListDependencies;
  std::string rule;
  if (lists || line.also_dependencies) {
    const std::string target = line.depfile_target.empty() ? make_target(names.target) : line.depfile_target;
    rule = make_rule(target, input.path, result.includes);
  }
  const std::string output = lists ? rule : encoded(std::move(result.output), line.encoding.value_or(Encoding::Binary));

  std::vector<FileContents> files;
  if (line.also_dependencies) files.push_back({names.depfile, rule});
  files.push_back({names.output, output});
  std::vector<std::string> sources = result.includes;
  sources.push_back(input.path);
  sources.insert(sources.end(), line.limit_files.begin(), line.limit_files.end());
  write_sparing_inputs(files, sources);
}

Result translate_with(GlslExtras extras, const CommandLine& line, const Input& input, const std::string& name,
                      std::string_view source) {
  // As in glslc, no option applies to assembly.
  if (input.is_assembly()) return {.ok = true, .output = assemble_spirv(clean_text(source), "vulkan1.0")};
  Options options = line.options;
  options.glsl.stage = input.stage;
  if (line.no_warnings) options.warnings = Warnings::Hide;
  if (input.is_hlsl) {
    options.glsl.language = SourceLanguage::Hlsl;
    options.glsl.entry_point = input.entry_point;
    extras.glslang.resource_bindings = line.hlsl_registers;
    // glslc legalises at every level, which drops what is unused.
    if (options.level == Level::Off) options.level = Level::Speed;
  } else {
    extras.hlsl = {};
  }
  if (line.mode >= Mode::Preprocess) return preprocess(name, source, options, extras);
  std::optional<KeptDeclarations> kept;
  if (options.level != Level::Off) kept = {.outputs = true, .bindings = line.preserves_bindings};
  return compile_with_extras(name, source, options, extras, kept);
}

Result compile_with(const GlslExtras& extras, const CommandLine& line, const Input& input) {
  const std::string name = name_in_messages(input.path);
  Result result;
  attempt(result, name, [&] {
    const std::string source = read_file(input.path);
    const FileNames names = file_names(line, input);
    result.ok = names.output.empty();  // nothing is asked of it
    if (result.ok) return;
    result = translate_with(extras, line, input, name, source);
    if (result.ok) write_outputs(line, input, names, result);
  });
  return result;
}

}  // namespace

std::string message_line(Diagnostic diagnostic) {
  diagnostic.column = 0;
  diagnostic.excerpt.clear();
  diagnostic.notes.clear();
  return to_string(diagnostic);
}

Result translate_input(const CommandLine& line, const Input& input, const std::string& name, std::string_view source) {
  return translate_with(line.extras, line, input, name, source);
}

Result compile_input(const CommandLine& line, const Input& input) { return compile_with(line.extras, line, input); }

std::optional<Result> compile_input_safely(const CommandLine& line, const Input& input) try {
  const bool can_be_read_again = input.path != standard_stream && is_file(input.path);
  if (!can_be_read_again || input.is_assembly()) return std::nullopt;
  GlslExtras extras = line.extras;
  extras.stops_before_glslang = true;
  return compile_with(extras, line, input);
} catch (const GlslangIsNeeded&) {
  return std::nullopt;
}

}  // namespace sheen::glslc
