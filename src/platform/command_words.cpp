#include "platform/command_words.h"

#include <algorithm>

namespace sheen {
namespace {

constexpr std::string_view word_breaks = " \t\r\n";

// Moves the backslashes at the front of `text` to `word`, with whatever they escape.
void take_backslashes(std::string_view& text, Quoting quoting, std::string& word) {
  if (quoting == Quoting::Gcc) {
    word += text.substr(1, 1);
    text.remove_prefix(std::min<size_t>(2, text.size()));
    return;
  }
  const size_t count = std::min(text.find_first_not_of('\\'), text.size());
  text.remove_prefix(count);
  const bool before_quote = text.starts_with('"');
  word.append(before_quote ? count / 2 : count, '\\');
  if (!before_quote || count % 2 == 0) return;
  word += '"';
  text.remove_prefix(1);
}

std::string take_word(std::string_view& text, Quoting quoting) {
  std::string word;
  for (char quote = 0; !text.empty() && (quote != 0 || word_breaks.find(text[0]) == std::string_view::npos);) {
    const char letter = text[0];
    if (letter == '\\') {
      take_backslashes(text, quoting, word);
      continue;
    }
    text.remove_prefix(1);
    if (quote == 0 && (letter == '"' || (letter == '\'' && quoting == Quoting::Gcc))) {
      quote = letter;
    } else if (letter != quote) {
      word += letter;
    } else if (quoting == Quoting::Windows && text.starts_with('"')) {
      word += '"';
      text.remove_prefix(1);
    } else {
      quote = 0;
    }
  }
  return word;
}

}  // namespace

std::vector<std::string> command_words(std::string_view text, Quoting quoting) {
  std::vector<std::string> words;
  for (size_t start = 0; (start = text.find_first_not_of(word_breaks)) != std::string_view::npos;) {
    text.remove_prefix(start);
    words.push_back(take_word(text, quoting));
  }
  return words;
}

}  // namespace sheen
