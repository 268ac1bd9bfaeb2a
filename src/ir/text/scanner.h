// Reads the words, punctuation and strings of a text. It skips spaces and comments, but not line ends.
#pragma once

#include <string>
#include <string_view>

#include "support/error.h"

namespace sheen::text {

class Scanner {
 public:
  explicit Scanner(std::string_view text);

  // Of the next token.
  size_t offset() const { return offset_; }
  void rewind(size_t offset) { offset_ = offset; }

  bool at_end() const { return offset_ == text_.size(); }
  // A line end at the end of the text.
  char peek() const { return at_end() ? '\n' : text_[offset_]; }
  // A name or a number; empty if neither comes next.
  std::string_view peek_word() const { return word_at(offset_); }

  bool accept(std::string_view punctuation);
  bool accept_word(std::string_view word);
  // After a comma, a list may go on in the next line.
  bool accept_comma();
  void expect(std::string_view punctuation);
  void skip_line_ends();
  // A line end, or the brace that closes the block.
  void expect_statement_end() const;

  std::string_view word(std::string_view wanted);
  // The word after this sigil.
  std::string_view symbol(char sigil);
  uint32_t integer();
  std::string string();

  [[noreturn]] void fail_at(size_t offset, std::string_view cause) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  std::string_view word_at(size_t offset) const;
  char escaped_letter();
  void advance(size_t count);

  std::string_view text_;
  size_t offset_ = 0;
};

}  // namespace sheen::text
