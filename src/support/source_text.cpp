#include "support/source_text.h"

#include <algorithm>
#include <charconv>

#include "support/error.h"

namespace sheen {

void reject_known_impostors(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    fail("the file is UTF-16 or UTF-32 text; save it as UTF-8");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    fail("the file is a Git LFS pointer; run `git lfs pull` to get the shader itself");
  }
  if (bytes.starts_with("DXBC") || bytes.starts_with("DXIL") || bytes.starts_with("BC\xC0\xDE")) {
    fail("the file is DXBC or DXIL, which Sheen does not read; compile its source with `dxc -spirv`");
  }
}

std::string clean_text(std::string_view bytes) {
  constexpr size_t max_text_bytes = size_t{1} << 28;
  reject_known_impostors(bytes);
  if (bytes.size() > max_text_bytes) fail("the text is larger than the limit of {} MiB", max_text_bytes >> 20);
  while (take_prefix(bytes, "\xEF\xBB\xBF")) {
  }
  if (const size_t zero = bytes.find('\0'); zero != std::string_view::npos) {
    fail("the file is neither SPIR-V nor UTF-8 text: byte {} is zero{}", zero, zero < 2 ? " (is it UTF-16?)" : "");
  }
  std::string text;
  text.reserve(bytes.size() + 1);
  for (size_t end = bytes.find('\r'); end != std::string_view::npos; end = bytes.find('\r')) {
    text += bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (!bytes.starts_with('\n')) text += '\n';
  }
  text += bytes;
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view line_of(std::string_view text, uint32_t line) {
  if (line == 0) return {};
  while (--line > 0 && !text.empty()) take_line(text);
  return take_line(text);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_number(std::string_view& text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return false;
  text.remove_prefix(end - text.data());
  return true;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string printable(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7F') letter = letter == '\t' ? ' ' : '?';
  }
  return result;
}

std::string printable_lines(std::string_view text) {
  std::string result;
  while (!text.empty()) result += printable(take_line(text)) + '\n';
  return result;
}

}  // namespace sheen
