#include "glsl/preprocess/lexer.h"

#include <array>
#include <cstring>

#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

enum class CharClass : uint8_t { Other, Blank, Digit, Letter };

constexpr auto char_classes = [] {
  std::array<CharClass, 256> classes{};
  for (const char blank : {' ', '\t', '\v', '\f'}) classes[blank] = CharClass::Blank;
  for (size_t digit = '0'; digit <= '9'; ++digit) classes[digit] = CharClass::Digit;
  for (size_t letter = 0; letter < 26; ++letter) classes['a' + letter] = classes['A' + letter] = CharClass::Letter;
  classes['_'] = CharClass::Letter;
  return classes;
}();

CharClass class_of(char letter) { return char_classes[static_cast<uint8_t>(letter)]; }
bool is_digit(char letter) { return class_of(letter) == CharClass::Digit; }
bool starts_comment(const char* text) { return text[0] == '/' && (text[1] == '/' || text[1] == '*'); }

const char* past_word(const char* text) {
  while (class_of(*text) >= CharClass::Digit) ++text;
  return text;
}

const char* past_number(const char* text) {
  const auto skip_digits = [&] {
    while (is_digit(*text)) ++text;
  };
  skip_digits();
  if (*text == '.') ++text;
  skip_digits();
  if ((text[0] == 'e' || text[0] == 'E') && (text[1] == '+' || text[1] == '-') && is_digit(text[2])) text += 2;
  return past_word(text);
}

Lexeme scan_string(const char* text) {
  uint32_t length = 1;
  for (; text[length] != '"'; ++length) {
    if (text[length] == '\\') ++length;
    if (text[length] == '\n' || text[length] == '\0') return {TokenKind::Stray, length};
  }
  return {TokenKind::String, length + 1};
}

Lexeme scan_punctuator(const char* text) {
  using enum TokenKind;
  const auto or_with_equal = [&](TokenKind kind, uint32_t length = 1) {
    return text[length] == '=' ? Lexeme{static_cast<TokenKind>(static_cast<int>(kind) + 1), length + 1}
                               : Lexeme{kind, length};
  };
  const bool doubled = text[1] == text[0];
  switch (text[0]) {
    case '(': return {LeftParen, 1};
    case ')': return {RightParen, 1};
    case '[': return {LeftBracket, 1};
    case ']': return {RightBracket, 1};
    case '{': return {LeftBrace, 1};
    case '}': return {RightBrace, 1};
    case ',': return {Comma, 1};
    case ':': return {Colon, 1};
    case ';': return {Semicolon, 1};
    case '?': return {Question, 1};
    case '~': return {Tilde, 1};
    case '.': return doubled && text[2] == '.' ? Lexeme{Ellipsis, 3} : Lexeme{Dot, 1};
    case '#': return doubled ? Lexeme{HashHash, 2} : Lexeme{Hash, 1};
    case '=': return or_with_equal(Equal);
    case '!': return or_with_equal(Bang);
    case '*': return or_with_equal(Star);
    case '/': return or_with_equal(Slash);
    case '%': return or_with_equal(Percent);
    case '+': return doubled ? Lexeme{PlusPlus, 2} : or_with_equal(Plus);
    case '-': return doubled ? Lexeme{MinusMinus, 2} : or_with_equal(Minus);
    case '&': return doubled ? Lexeme{AndAnd, 2} : or_with_equal(And);
    case '|': return doubled ? Lexeme{OrOr, 2} : or_with_equal(Or);
    case '^': return doubled ? Lexeme{CaretCaret, 2} : or_with_equal(Caret);
    case '<': return doubled ? or_with_equal(ShiftLeft, 2) : or_with_equal(Less);
    case '>': return doubled ? or_with_equal(ShiftRight, 2) : or_with_equal(Greater);
    case '"': return scan_string(text);
    default: {
      uint32_t length = 1;
      while ((text[length] & 0xC0) == 0x80) ++length;  // the rest of a character in UTF-8
      return {Stray, length};
    }
  }
}

}  // namespace

Lexeme scan_token(const char* text) {
  if (class_of(*text) == CharClass::Letter)
    return {TokenKind::Identifier, static_cast<uint32_t>(past_word(text) - text)};
  if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
    return {TokenKind::Number, static_cast<uint32_t>(past_number(text) - text)};
  }
  return scan_punctuator(text);
}

// A line comment leaves its line break.
const char* Lexer::past_comment(const char* slash) const {
  if (slash[1] == '/') return std::strchr(slash, '\n');
  // Searching for the slash, as rows of stars are common.
  for (const char* close = slash + 2; (close = std::strchr(close + 1, '/')) != nullptr;) {
    if (close[-1] == '*') return close + 1;
  }
  messages_->fatal(Place{offset_of(slash)}, "this comment is never closed");
}

bool Lexer::skip_space() {
  const char* const before = at_;
  const char* at = at_;
  while (true) {
    while (class_of(*at) == CharClass::Blank) ++at;
    if (*at == '\n' && !in_directive_) {
      ++at;
      at_line_start_ = true;
    } else if (starts_comment(at)) {
      at = past_comment(at);
    } else {
      at_ = at;
      return at != before;
    }
  }
}

Token Lexer::next() {
  Token token{.after_space = skip_space(), .starts_line = at_line_start_, .place = {offset()}};
  if (at_ == end_ || *at_ == '\n') return token;
  at_line_start_ = false;
  const Lexeme lexeme = scan_token(at_);
  token.kind = lexeme.kind;
  if (lexeme.kind < TokenKind::LeftParen) {
    if (lexeme.length > limits::token_length && lexeme.kind <= TokenKind::Number) [[unlikely]] {
      messages_->fatal(token.place, "this token is longer than the limit of {} characters", limits::token_length);
    }
    token.name = names_->intern({at_, lexeme.length});
  }
  at_ += lexeme.length;
  return token;
}

void Lexer::end_directive() {
  // In a string, `/*` opens no comment.
  for (at_ += std::strcspn(at_, "\n/\""); *at_ != '\n'; at_ += std::strcspn(at_, "\n/\"")) {
    at_ = starts_comment(at_) ? past_comment(at_) : at_ + scan_token(at_).length;
  }
  ++at_;
  at_line_start_ = true;
  in_directive_ = false;
}

std::string_view Lexer::take_header_name() {
  skip_space();
  if (*at_ != '"' && *at_ != '<') return {};
  const size_t length = 2 + std::strcspn(at_ + 1, *at_ == '<' ? ">\n" : "\"\n");
  if (at_[length - 1] == '\n') return {};
  return {std::exchange(at_, at_ + length), length};
}

void Lexer::skip_to_directive() {
  const char* blank_until = at_;  // from the start of a line, there are only blanks and comments before this
  const auto starts_line = [&](const char* at) {
    while (at != blank_until && class_of(at[-1]) == CharClass::Blank) --at;
    return at == blank_until || at[-1] == '\n';
  };
  while (true) {
    at_ += std::strcspn(at_, "#/\"");
    if (at_ == end_ || (*at_ == '#' && starts_line(at_))) return;
    if (!starts_comment(at_)) {
      at_ += scan_token(at_).length;
      continue;
    }
    const bool keeps_line_blank = at_[1] == '*' && starts_line(at_);
    at_ = past_comment(at_);
    if (keeps_line_blank) blank_until = at_;
  }
}

}  // namespace sheen::glsl
