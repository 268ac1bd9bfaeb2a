#include "ir/text/scanner.h"

#include <algorithm>

#include "ir/text/numbers.h"
#include "ir/text/syntax.h"

#include "ir/text/text.h"

namespace sheen::text {

Scanner::Scanner(std::string_view text) : text_(text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
  advance(0);
}

void Scanner::advance(size_t count) {
  offset_ = std::min(text_.find_first_not_of(" \t\r", offset_ + count), text_.size());
  if (text_.substr(offset_).starts_with("//")) offset_ = std::min(text_.find('\n', offset_), text_.size());
}

std::string_view Scanner::word_at(size_t offset) const {
  const std::string_view rest = text_.substr(offset);
  size_t size = rest.starts_with('-') && !rest.starts_with("->") ? 1 : 0;
  const bool is_number = size < rest.size() && is_digit(rest[size]);
  for (; size < rest.size(); ++size) {
    const bool is_exponent_sign = is_number && (rest[size] == '-' || rest[size] == '+') && rest[size - 1] == 'e';
    if (!is_name_letter(rest[size]) && !is_exponent_sign) break;
  }
  return rest.substr(0, size);
}

bool Scanner::accept(std::string_view punctuation) {
  if (!text_.substr(offset_).starts_with(punctuation)) return false;
  advance(punctuation.size());
  return true;
}

bool Scanner::accept_word(std::string_view word) { return peek_word() == word && accept(word); }

bool Scanner::accept_comma() {
  if (!accept(",")) return false;
  skip_line_ends();
  return true;
}

void Scanner::expect(std::string_view punctuation) {
  if (!accept(punctuation)) fail_expecting(formatted("'{}'", punctuation));
}

void Scanner::skip_line_ends() {
  while (!at_end() && peek() == '\n') advance(1);
}

void Scanner::expect_statement_end() const {
  if (peek() != '\n' && peek() != '}') fail_expecting("the end of the line");
}

std::string_view Scanner::word(std::string_view wanted) {
  const std::string_view found = peek_word();
  if (found.empty()) fail_expecting(wanted);
  advance(found.size());
  return found;
}

std::string_view Scanner::symbol(char sigil) {
  const std::string_view found = peek() == sigil ? word_at(offset_ + 1) : "";
  if (found.empty() || !std::ranges::all_of(found, is_name_letter))
    fail_expecting(formatted("a name that starts with '{}'", sigil));
  advance(1 + found.size());
  return found;
}

uint32_t Scanner::integer() {
  const std::optional<uint64_t> value = parse_number({NumberType::Kind::Unsigned, 32}, peek_word());
  if (!value) fail_expecting("an integer from 0 to 4294967295");
  advance(peek_word().size());
  return static_cast<uint32_t>(*value);
}

char Scanner::escaped_letter() {
  const size_t start = offset_++;
  const char letter = peek();
  if (letter == 'n' || letter == '"' || letter == '\\') return letter == 'n' ? '\n' : letter;
  const std::string_view digits = letter == 'x' ? text_.substr(offset_ + 1, 2) : "";
  const uint64_t byte = parse_number({NumberType::Kind::Unsigned, 8}, formatted("0x{}", digits)).value_or(0);
  if (digits.size() != 2 || byte == 0) fail_at(start, R"(the escapes are \n, \", \\ and \x01 to \xff)");
  offset_ += 2;
  return static_cast<char>(byte);
}

std::string Scanner::string() {
  if (peek() != '"') fail_expecting("a string");
  const size_t start = offset_++;
  std::string text;
  for (; peek() != '"'; ++offset_) {
    if (peek() == '\n') fail_at(start, "the string does not end on its line");
    if (peek() == '\0') fail_at(offset_, "a string cannot hold a zero byte");
    text += peek() == '\\' ? escaped_letter() : peek();
  }
  advance(1);
  return text;
}

void Scanner::fail_at(size_t offset, std::string_view cause) const {
  const std::string_view before = text_.substr(0, offset);
  const size_t line_start = before.rfind('\n') + 1;  // 0 on the first line
  throw SirError(static_cast<uint32_t>(std::ranges::count(before, '\n') + 1),
                 static_cast<uint32_t>(offset - line_start + 1), cause);
}

void Scanner::fail_expecting(std::string_view wanted) const {
  std::string found = formatted("'{}'", peek_word().empty() ? text_.substr(offset_, 1) : peek_word().substr(0, 80));
  if (peek() < ' ' || peek() > '~') found = formatted("the byte {:#04x}", static_cast<uint8_t>(peek()));
  if (peek() == '\n') found = at_end() ? "the end of the text" : "the end of the line";
  fail_at(offset_, formatted("expected {}, but found {}", wanted, found));
}

}  // namespace sheen::text
