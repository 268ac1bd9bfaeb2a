#include "glslc/compile_input.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "cli/depfile.h"
#include "driver/failure.h"
#include "driver/with_extras.h"
#include "sheen/batch.h"
#include "system/files.h"
#include "system/located_error.h"

namespace sheen::glslc {
namespace {

// In the current folder: a.frag gives a.frag.spv, and a.glsl gives a.spv.
std::string name_after(const std::filesystem::path& input, Mode mode) {
  constexpr std::array stages{".vert", ".tesc", ".tese", ".geom",  ".frag",  ".comp",  ".task",
                              ".mesh", ".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"};
  const bool names_stage = std::ranges::count(stages, input.extension().native()) > 0;
  return (names_stage ? input.filename() : input.stem()).native() + (mode == Mode::Disassemble ? ".spvasm" : ".spv");
}

std::string output_for(const CommandLine& line, const Input& input) {
  if (line.mode == Mode::ListDependencies && !line.depfile.empty()) return line.depfile;
  if (!line.output.empty()) return line.output;
  if (line.mode >= Mode::Preprocess) return "-";
  return line.mode == Mode::Link ? "a.spv" : name_after(input.path, line.mode);
}

std::string encoded(std::string module, Encoding encoding) {
  if (encoding == Encoding::Binary) return module;
  std::string text;
  for (size_t at = 0; at < module.size(); at += sizeof(uint32_t)) {
    uint32_t word = 0;
    std::memcpy(&word, &module[at], sizeof word);
    std::array<char, 16> number{};
    std::snprintf(number.data(), number.size(), "0x%08x", word);
    if (at > 0) text += at % (4 * sizeof word) == 0 ? ",\n" : ",";
    text += number.data();
  }
  return encoding == Encoding::Numbers ? text + "\n" : "{" + text + "}\n";
}

void apply_warning_flags(const CommandLine& line, Result& result) {
  if (line.no_warnings)
    std::erase_if(result.diagnostics, [](auto& each) { return each.severity == Severity::Warning; });
  if (!line.warnings_are_errors) return;
  for (Diagnostic& diagnostic : result.diagnostics) diagnostic.severity = Severity::Error;
  result.ok = result.diagnostics.empty();
}

// The depfile goes first, so that a new output never has an old one.
void write_outputs(const CommandLine& line, const Input& input, Result& result) {
  result.includes.insert(result.includes.end(), line.limit_files.begin(), line.limit_files.end());
  const bool named = !line.output.empty() && line.mode < Mode::Preprocess;
  const std::string module = named ? line.output : name_after(input.path, line.mode);
  const std::string target = line.depfile_target.empty() ? cli::escaped_for_make(module) : line.depfile_target;
  const std::string rule = cli::make_rule(target, input.path, result.includes);
  const std::string output = encoded(std::move(result.output), line.encoding.value_or(Encoding::Binary));

  std::vector<FileContents> files;
  if (line.also_dependencies) files.push_back({line.depfile.empty() ? module + ".d" : line.depfile, rule});
  files.push_back({output_for(line, input), line.mode == Mode::ListDependencies ? rule : output});
  for (const FileContents& file : files) {
    const auto is_replaced = [&](const std::string& path) { return is_same_regular_file(path, file.path); };
    if (is_replaced(input.path) || std::ranges::any_of(result.includes, is_replaced))
      throw LocatedError({.file = file.path, .message = "will not write over an input"});
  }
  write_files(files);
}

}  // namespace

Result compile_input(const CommandLine& line, const Input& input) {
  const std::string name = name_in_messages(input.path);
  Result result;
  try {
    const std::string source = read_file(input.path);
    if (format_for(input.path) == Format::SpirvAssembly && line.mode > Mode::Compile) return {.ok = true};
    Options options = line.options;
    options.glsl.stage = input.stage;
    result = (line.mode >= Mode::Preprocess ? preprocess : compile_with_extras)(name, source, options, line.extras);
    apply_warning_flags(line, result);
    if (result.ok) write_outputs(line, input, result);
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(name));
  }
  return result;
}

}  // namespace sheen::glslc
