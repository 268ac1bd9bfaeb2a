#include <fast_float/fast_float.h>

#include <algorithm>

#include "glsl/parse/parser.h"
#include "support/source_text.h"

namespace sheen::glsl::syntax {
namespace {

struct IntegerSuffix {
  char spelling[3];
  LiteralType type;
  uint32_t width;
};

constexpr IntegerSuffix integer_suffixes[] = {{"", LiteralType::Int, 32},    {"u", LiteralType::Uint, 32},
                                              {"l", LiteralType::Int64, 64}, {"ul", LiteralType::Uint64, 64},
                                              {"s", LiteralType::Int16, 16}, {"us", LiteralType::Uint16, 16}};

bool is_float(std::string_view number) {
  const size_t past_digits = number.find_first_not_of("0123456789");
  return past_digits != std::string_view::npos && (number[past_digits] == '.' || (number[past_digits] | ' ') == 'e');
}

// `text` starts after the backslash.
char take_escape(std::string_view& text) {
  constexpr std::string_view letters = "abfnrtv";
  const bool is_hex = take_prefix(text, "x");
  const std::string_view digits = is_hex ? "0123456789abcdef" : "01234567";
  size_t value = 0;
  size_t count = 0;
  for (; count < (is_hex ? 2 : 3) && count < text.size(); ++count) {
    const size_t digit = digits.find(lower_case(text.substr(count, 1)));
    if (digit == std::string_view::npos) break;
    value = value * digits.size() + digit;
  }
  text.remove_prefix(count);
  if (is_hex || count != 0 || text.empty()) return static_cast<char>(value);
  const char letter = text.front();
  text.remove_prefix(1);
  const size_t index = letters.find(letter);
  return index == std::string_view::npos ? letter : "\a\b\f\n\r\t\v"[index];
}

}  // namespace

const Expression* Parser::number() {
  const std::string_view text = names_[peek().name];
  Literal literal{{ExpressionKind::Literal, here()}, LiteralType::Int};
  if (is_float(text)) {
    read_float(text, literal);
  } else {
    read_integer(text, literal);
  }
  advance();
  return make(literal);
}

void Parser::read_integer(std::string_view text, Literal& literal) {
  std::string_view rest = text;
  const bool fits = take_integer(rest, literal.integer);
  const std::string suffix = lower_case(rest);
  const auto is_it = [&](const IntegerSuffix& known) { return suffix == known.spelling; };
  const IntegerSuffix* const found = std::ranges::find_if(integer_suffixes, is_it);
  if (found == std::end(integer_suffixes) || (!fits && text.size() - rest.size() <= 2)) {
    literal.kind = ExpressionKind::Error;
    if (suffix == "f")
      return messages_.error(here(), "a float needs a point, as in {}.0", text.substr(0, text.size() - 1));
    if (suffix.starts_with('8') || suffix.starts_with('9')) {
      return messages_.error(here(), "'{}' starts with 0, so it is octal and cannot hold an 8 or 9", text);
    }
    return messages_.error(here(), "'{}' is not a number", text);
  }

  literal.type = found->type;
  if (!fits || (found->width < 64 && literal.integer >> found->width != 0)) {
    literal.kind = ExpressionKind::Error;
    messages_.error(here(), "{} does not fit in {} bits", text, found->width);
  } else if (found->width == 64) {
    dialect_.require(here(), {Extension::EXT_shader_explicit_arithmetic_types_int64, Extension::ARB_gpu_shader_int64},
                     "a 64-bit literal");
  } else if (found->width == 16) {
    dialect_.require(here(), {Extension::EXT_shader_explicit_arithmetic_types_int16, Extension::AMD_gpu_shader_int16},
                     "a 16-bit literal");
  }
}

void Parser::read_float(std::string_view text, Literal& literal) {
  // Out of range, it gives infinity or zero, as GLSL wants.
  const char* const end = fast_float::from_chars(text.data(), text.data() + text.size(), literal.real).ptr;
  const std::string suffix = lower_case(text.substr(end - text.data()));
  if (suffix.empty() || suffix == "f") {
    literal.type = LiteralType::Float;
  } else if (suffix == "lf") {
    literal.type = LiteralType::Double;
    dialect_.require(here(), 400, 0,
                     {Extension::EXT_shader_explicit_arithmetic_types_float64, Extension::ARB_gpu_shader_fp64,
                      Extension::ARB_vertex_attrib_64bit},
                     "a double literal");
  } else if (suffix == "hf") {
    literal.type = LiteralType::Float16;
    dialect_.require(here(),
                     {Extension::EXT_shader_explicit_arithmetic_types_float16, Extension::AMD_gpu_shader_half_float},
                     "a 16-bit literal");
  } else {
    literal.kind = ExpressionKind::Error;
    messages_.error(here(), "'{}' is not a number", text);
  }
}

const Expression* Parser::string() {
  dialect_.require(here(), {Extension::EXT_debug_printf, Extension::EXT_spirv_intrinsics, Extension::EXT_abort},
                   "a string");
  std::string_view rest = names_[peek().name].substr(1);
  rest.remove_suffix(1);
  char* const text = compilation_.arena.allocate<char>(rest.size());
  size_t length = 0;
  while (!rest.empty()) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    text[length++] = letter == '\\' ? take_escape(rest) : letter;
  }
  return make(Literal{{ExpressionKind::Literal, advance()}, LiteralType::String, 0, 0, {text, length}});
}

}  // namespace sheen::glsl::syntax
