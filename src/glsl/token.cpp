#include "glsl/token.h"

#include <charconv>

#include "support/source_text.h"

namespace sheen::glsl {

std::string_view spelling_of(TokenKind punctuator) {
  static constexpr char spellings[][4] = {
      "(",  ")",  "[",  "]",  "{", "}",  ".", ",",  ":", ";",  "?", "~",  "#",  "##",  "...", "++",
      "--", "&&", "||", "^^", "=", "==", "!", "!=", "<", "<=", ">", ">=", "+",  "+=",  "-",   "-=",
      "*",  "*=", "/",  "/=", "%", "%=", "&", "&=", "|", "|=", "^", "^=", "<<", "<<=", ">>",  ">>="};
  return spellings[static_cast<size_t>(punctuator) - static_cast<size_t>(TokenKind::LeftParen)];
}

int precedence_of(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case OrOr: return 1;
    case CaretCaret: return 2;
    case AndAnd: return 3;
    case Or: return 4;
    case Caret: return 5;
    case And: return 6;
    case EqualEqual:
    case BangEqual: return 7;
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual: return 8;
    case ShiftLeft:
    case ShiftRight: return 9;
    case Plus:
    case Minus: return 10;
    case Star:
    case Slash:
    case Percent: return 11;
    default: return 0;
  }
}

bool take_integer(std::string_view& text, uint64_t& value) {
  const int radix = take_prefix(text, "0x") || take_prefix(text, "0X") ? 16 : text.starts_with('0') ? 8 : 10;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, radix);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

}  // namespace sheen::glsl
