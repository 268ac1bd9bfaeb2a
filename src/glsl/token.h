#pragma once

#include <cstdint>
#include <string_view>

#include "glsl/location.h"
#include "glsl/names.h"

namespace sheen::glsl {

enum class TokenKind : uint8_t {
  End,  // of the text, or of a directive's line
  Identifier,
  Number,     // with its suffix; the parser finds out whether it is well formed
  String,     // with its quotes
  Stray,      // a character that GLSL has no use for, or a string that is not closed
  Error,      // stands for a use of a macro that has been reported
  Parameter,  // in the body of a macro
  // Punctuators
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Dot,
  Comma,
  Colon,
  Semicolon,
  Question,
  Tilde,
  Hash,
  HashHash,
  Ellipsis,
  PlusPlus,
  MinusMinus,
  AndAnd,
  OrOr,
  CaretCaret,
  // Each of these is followed by its form with `=`.
  Equal,
  EqualEqual,
  Bang,
  BangEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Plus,
  PlusEqual,
  Minus,
  MinusEqual,
  Star,
  StarEqual,
  Slash,
  SlashEqual,
  Percent,
  PercentEqual,
  And,
  AndEqual,
  Or,
  OrEqual,
  Caret,
  CaretEqual,
  ShiftLeft,
  ShiftLeftEqual,
  ShiftRight,
  ShiftRightEqual,
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool after_space = false;
  bool starts_line = false;
  bool never_expands = false;  // it names a macro, and was met in that macro's own expansion
  Name name;                   // the spelling of all but punctuators; a Parameter's holds its number
  Place place;
};

std::string_view spelling_of(TokenKind punctuator);
inline std::string_view spelling_of(const Token& token, const Names& names) {
  return token.kind >= TokenKind::LeftParen ? spelling_of(token.kind) : names[token.name];
}

// How tightly a binary operator binds, from 1 for `||` up. 0 for any other token.
int precedence_of(TokenKind kind);

// Reads the digits of a decimal, octal or hexadecimal integer, and leaves the suffix in `text`. Returns false if there
// are none, or if they overflow.
bool take_integer(std::string_view& text, uint64_t& value);

}  // namespace sheen::glsl
