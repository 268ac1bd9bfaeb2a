#include "sheen/diagnostic.h"

#include <algorithm>

#include "support/format.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// A terminal's escape sequences.
struct Palette {
  std::string_view error, warning, note, strong, mark, plain;
};

constexpr Palette colors{"\033[1;31m", "\033[1;35m", "\033[1;36m", "\033[1m", "\033[1;32m", "\033[0m"};

size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

template <class Message>
std::string quote(const Message& message, const Palette& palette) {
  constexpr size_t max_width = 240;
  std::string_view excerpt = message.excerpt;
  const bool has_caret = !excerpt.empty() && message.column > 0 && message.column <= excerpt.size() + 1;
  // Of a very long line, the part around the fault is shown.
  const size_t left_out = has_caret && message.column > max_width ? message.column - max_width / 2 : 0;
  excerpt.remove_prefix(left_out);
  const std::string_view shown = excerpt.substr(0, max_width);

  std::string text;
  const std::string_view lead = left_out > 0 ? "    ..." : "    ";
  while (!excerpt.empty()) {
    const std::string_view line = take_line(excerpt);
    text += formatted("{}{}{}\n", lead, printable(line.substr(0, max_width)), line.size() > max_width ? "..." : "");
  }
  if (!has_caret) return text;
  const size_t start = message.column - 1 - left_out;
  const size_t width = std::max<size_t>(count_characters(shown.substr(start, message.length)), 1);
  text.append(lead.size() + count_characters(shown.substr(0, start)), ' ');
  return formatted("{}{}{:~<{}}{}\n", text, palette.mark, '^', width, palette.plain);
}

template <class Message>
std::string place_of(const Message& message) {
  std::string place = printable(message.file);
  if (message.line > 0) place += formatted(":{}", message.line);
  if (message.line > 0 && message.column > 0) place += formatted(":{}", message.column);
  return place;
}

std::string render(const Diagnostic& diagnostic, const Palette& palette) {
  const bool is_error = diagnostic.severity == Severity::Error;
  std::string text = formatted("{0}{2}{3}: {4}{5}:{1} {0}{6}{1}\n{7}", palette.strong, palette.plain,
                               diagnostic.file.empty() ? "sheen" : "", place_of(diagnostic),
                               is_error ? palette.error : palette.warning, is_error ? "error" : "warning",
                               printable(diagnostic.message), quote(diagnostic, palette));
  for (const Note& note : diagnostic.notes) {
    text += formatted("{}{}note:{} {}\n{}", note.file.empty() ? "  " : place_of(note) + ": ", palette.note,
                      palette.plain, printable(note.message), quote(note, palette));
  }
  return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) { return render(diagnostic, {}); }
std::string to_colored_string(const Diagnostic& diagnostic) { return render(diagnostic, colors); }

}  // namespace sheen
