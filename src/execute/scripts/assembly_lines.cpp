#include "execute/scripts/build_shader.h"

#include <algorithm>
#include <array>

#include "support/format.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

constexpr auto before_strings = std::to_array<std::string_view>(
    {"Capability", "Extension", "ExtInstImport", "MemoryModel", "EntryPoint", "ExecutionMode", "ExecutionModeId"});
constexpr auto without_lines =
    std::to_array<std::string_view>({"Function", "FunctionParameter", "FunctionEnd", "Label", "Variable", "Phi"});

// Without its "Op". Empty unless the line starts an instruction.
std::string_view opcode_of(std::string_view line) {
  line = trimmed(line.substr(0, line.find_first_of(";\"")));
  if (line.starts_with('%')) line = trimmed(line.substr(std::min(line.find('='), line.size() - 1) + 1));
  return take_prefix(line, "Op") ? line.substr(0, line.find_first_of(" \t")) : "";
}

std::string quoted_for_assembly(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
  }
  return result + '"';
}

}  // namespace

std::string with_own_lines(std::string_view path, std::string_view assembly) {
  std::string result;
  bool has_file = false;
  bool in_functions = false;
  bool after_merge = false;  // nothing may stand between it and its branch
  uint32_t number = 1;
  for (std::string_view rest = assembly; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (const std::string_view opcode = opcode_of(line); !opcode.empty()) {
      if (opcode == "Line" || line.find(" DebugLine ") != std::string_view::npos) return std::string(assembly);
      if (!has_file && std::ranges::count(before_strings, opcode) == 0) {
        result += formatted("%sheen_own_file = OpString {} ", quoted_for_assembly(path));
        has_file = true;
      }
      if (in_functions && !after_merge && std::ranges::count(without_lines, opcode) == 0)
        result += formatted("OpLine %sheen_own_file {} 0 ", number);
      in_functions |= opcode == "Function";
      after_merge = opcode.ends_with("Merge");
    }
    result += formatted("{}\n", line);
  }
  return result;
}

}  // namespace sheen::script
