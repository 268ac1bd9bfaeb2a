#pragma once

#include <string_view>

#include "glsl/messages.h"
#include "glsl/source_map.h"

namespace sheen::glsl {

// Cuts one text into tokens. A copy is a bookmark.
class Lexer {
 public:
  // The text ends in a line break, and a zero byte follows it.
  Lexer(SourceMap::Inclusion inclusion, Names& names, Messages& messages)
      : start_(inclusion.text.data()),
        at_(start_),
        end_(start_ + inclusion.text.size()),
        base_(inclusion.offset),
        names_(&names),
        messages_(&messages) {}

  Token next();
  Token peek() const { return Lexer(*this).next(); }
  uint32_t offset() const { return offset_of(at_); }

  // Between these two, the end of the line is an End token. The second passes over what is left of the line.
  void begin_directive() { in_directive_ = true; }
  void end_directive();
  // Reads "name" or <name>, with its delimiters and without escapes. Empty if neither comes next.
  std::string_view take_header_name();

  // Goes to the next `#` that starts a line, or to the end, without making tokens. Call it at the start of a line.
  void skip_to_directive();

 private:
  uint32_t offset_of(const char* letter) const { return base_ + static_cast<uint32_t>(letter - start_); }
  bool skip_space();
  const char* past_comment(const char* slash) const;

  const char* start_;
  const char* at_;
  const char* end_;
  uint32_t base_;
  bool at_line_start_ = true;
  bool in_directive_ = false;
  Names* names_;
  Messages* messages_;
};

struct Lexeme {
  TokenKind kind;
  uint32_t length;
};

// The token that `text` starts with. A line break or a zero byte must come after it somewhere.
Lexeme scan_token(const char* text);
inline uint32_t length_of_first_token(std::string_view line) {
  return line.empty() ? 0 : scan_token(line.data()).length;
}

}  // namespace sheen::glsl
