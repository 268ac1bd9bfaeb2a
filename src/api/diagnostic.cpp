#include "sheen/diagnostic.h"

#include <algorithm>

#include "support/format.h"
#include "support/source_text.h"

namespace sheen {
namespace {

std::string quote(std::string_view excerpt, uint32_t column) {
  constexpr size_t max_width = 240;
  std::string text;
  const bool has_caret = column > 0 && column <= std::min(excerpt.size() + 1, max_width);
  while (!excerpt.empty()) {
    const std::string_view line = take_line(excerpt);
    text += formatted("    {}{}\n", printable(line.substr(0, max_width)), line.size() > max_width ? "..." : "");
  }
  if (has_caret && !text.empty()) text += formatted("    {:>{}}\n", '^', column);
  return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.file.empty() ? "sheen" : printable(diagnostic.file);
  if (diagnostic.line > 0) place += formatted(":{}", diagnostic.line);
  if (diagnostic.line > 0 && diagnostic.column > 0) place += formatted(":{}", diagnostic.column);
  return formatted("{}: {}: {}\n{}", place, diagnostic.severity == Severity::Error ? "error" : "warning",
                   printable(diagnostic.message), quote(diagnostic.excerpt, diagnostic.column));
}

}  // namespace sheen
