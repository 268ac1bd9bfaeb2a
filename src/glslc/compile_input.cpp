#include "glslc/compile_input.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "cli/compile_workers.h"
#include "cli/depfile.h"
#include "sheen/batch.h"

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
std::optional<Diagnostic> write_outputs(const CommandLine& line, const Input& input, Result& result) {
  result.includes.insert(result.includes.end(), line.limit_files.begin(), line.limit_files.end());
  const auto save = [&](const std::string& path, std::string_view bytes) -> std::optional<Diagnostic> {
    std::error_code ignored;
    const auto is_path = [&](const std::string& other) { return std::filesystem::equivalent(path, other, ignored); };
    if (path != "-" && std::filesystem::is_regular_file(path, ignored) &&
        (is_path(input.path) || std::ranges::any_of(result.includes, is_path))) {
      return Diagnostic{.file = path, .message = "will not write over an input"};
    }
    return save_file(path, bytes);
  };
  const std::string output = output_for(line, input);
  if (line.mode == Mode::ListDependencies || line.also_dependencies) {
    const bool named = !line.output.empty() && line.mode < Mode::Preprocess;
    const std::string module = named ? line.output : name_after(input.path, line.mode);
    const std::string target = line.depfile_target.empty() ? cli::escaped_for_make(module) : line.depfile_target;
    const std::string rule = cli::make_rule(target, input.path, result.includes);
    if (!line.also_dependencies) return save(output, rule);
    if (auto error = save(line.depfile.empty() ? module + ".d" : line.depfile, rule)) return error;
  }
  return save(output, encoded(std::move(result.output), line.encoding.value_or(Encoding::Binary)));
}

}  // namespace

Result compile_input(const CommandLine& line, const Input& input) {
  std::string source;
  if (const std::optional<Diagnostic> error = load_file(input.path, source)) return {.diagnostics = {*error}};
  if (format_for(input.path) == Format::SpirvAssembly && line.mode > Mode::Compile) return {.ok = true};
  Options options = line.options;
  options.glsl.stage = input.stage;
  const std::string name = cli::name_in_messages(input.path);
  Result result = (line.mode >= Mode::Preprocess ? preprocess : compile)(name, source, options);
  apply_warning_flags(line, result);
  if (!result.ok) return result;
  const std::optional<Diagnostic> error = write_outputs(line, input, result);
  if (error) result.diagnostics.push_back(*error);
  result.ok = !error;
  return result;
}

}  // namespace sheen::glslc
