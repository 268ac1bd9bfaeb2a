#include "reports/lint/source_lines.h"

#include <algorithm>

#include "support/source_text.h"

namespace sheen::linting {
namespace {

bool is_in_word(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

// Follows `#line 7`, `#line 7 2` and `#line 7 "file"`.
void follow_directive(std::string_view line, std::string_view& file, uint32_t& next) {
  line = trimmed(line);
  if (!take_prefix(line, "#")) return;
  line = trimmed(line);
  if (!take_prefix(line, "line")) return;
  line = trimmed(line);
  if (!take_number(line, next)) return;
  line = trimmed(line);
  if (take_prefix(line, "\"")) {
    file = line.substr(0, line.find('"'));
  } else if (!line.empty() && is_in_word(line[0])) {
    file = line.substr(0, token_length(line));
  }
}

// As in `// sheen-lint: ignore one-rule, another -- the reason`. Without a name, it is for every rule.
bool comment_ignores(std::string_view line, std::string_view rule) {
  constexpr std::string_view tag = "sheen-lint:";
  const size_t start = line.find(tag);
  if (start == std::string_view::npos) return false;
  line = trimmed(line.substr(start + tag.size()));
  if (line.substr(0, token_length(line)) != "ignore") return false;
  line.remove_prefix(token_length(line));
  line = trimmed(line.substr(0, std::min(line.find("--"), line.find("*/"))));
  if (line.empty()) return true;
  while (!line.empty()) {
    const size_t end = std::min(line.find_first_of(", \t"), line.size());
    if (line.substr(0, end) == rule || line.substr(0, end) == "all") return true;
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return false;
}

bool is_only_comment(std::string_view line) {
  return line.starts_with("//") || (line.starts_with("/*") && line.find("*/") == line.size() - 2);
}

}  // namespace

SourceLines::SourceLines(const Shader& shader) : sources_(find_sources(shader)) {
  for (const SourceText& source : sources_) {
    std::string_view file = source.name;
    uint32_t number = 1;
    for (std::string_view rest = source.text; !rest.empty();) {
      const std::string_view line = take_line(rest);
      lines_[{file, number++}] = line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
      follow_directive(line, file, number);
    }
  }
}

std::string_view SourceLines::text(std::string_view file, uint32_t line) const {
  const auto found = lines_.find({file, line});
  return found == lines_.end() ? std::string_view() : found->second;
}

bool SourceLines::silences(std::string_view file, uint32_t line, std::string_view rule) const {
  do {
    if (comment_ignores(text(file, line), rule)) return true;
  } while (is_only_comment(trimmed(text(file, --line))));
  return false;
}

uint32_t token_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto is_in_operator = [](char letter) { return letter == '<' || letter == '>' || letter == '='; };
  const auto end = is_in_word(text[0]) ? std::ranges::find_if_not(text, is_in_word)
                                       : std::ranges::find_if_not(text.begin() + 1, text.end(), is_in_operator);
  return static_cast<uint32_t>(end - text.begin());
}

}  // namespace sheen::linting
