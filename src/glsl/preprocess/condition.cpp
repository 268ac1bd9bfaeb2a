#include "glsl/preprocess/condition.h"

#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

// Arithmetic is on 32 bits, and wraps.
int32_t apply(TokenKind op, int64_t left, int64_t right) {
  using enum TokenKind;
  switch (op) {
    case OrOr: return left != 0 || right != 0;
    case AndAnd: return left != 0 && right != 0;
    case EqualEqual: return left == right;
    case BangEqual: return left != right;
    case Less: return left < right;
    case LessEqual: return left <= right;
    case Greater: return left > right;
    case GreaterEqual: return left >= right;
    case Or: return static_cast<int32_t>(left | right);
    case Caret: return static_cast<int32_t>(left ^ right);
    case And: return static_cast<int32_t>(left & right);
    case ShiftLeft: return static_cast<int32_t>(left << (right & 31));
    case ShiftRight: return static_cast<int32_t>(left >> (right & 31));
    case Plus: return static_cast<int32_t>(left + right);
    case Minus: return static_cast<int32_t>(left - right);
    case Star: return static_cast<int32_t>(left * right);
    case Slash: return right == 0 ? 0 : static_cast<int32_t>(left / right);
    default: return right == 0 ? 0 : static_cast<int32_t>(left % right);
  }
}

// `counts` is false on the side of `&&` or `||` that does not decide.
struct Evaluator {
  std::span<const Token>& tokens;
  bool es;
  const Names& names;
  Messages& messages;
  bool failed = false;
  size_t depth = 0;

  Token take() {
    const Token token = tokens.front();
    if (token.kind != TokenKind::End) tokens = tokens.subspan(1);
    return token;
  }

  int32_t fail(const Token& token, const std::string& message) {
    if (!std::exchange(failed, true) && token.kind != TokenKind::Error) messages.error(token.place, "{}", message);
    return 0;
  }

  int32_t binary(int weakest, bool counts) {
    int32_t left = unary(counts);
    while (!failed && tokens.front().kind != TokenKind::CaretCaret && precedence_of(tokens.front().kind) >= weakest) {
      const Token op = take();
      const bool is_decided = op.kind == (left != 0 ? TokenKind::OrOr : TokenKind::AndAnd);
      const int32_t right = binary(precedence_of(op.kind) + 1, counts && !is_decided);
      if (counts && right == 0 && (op.kind == TokenKind::Slash || op.kind == TokenKind::Percent)) {
        fail(op, "division by zero");
      }
      left = apply(op.kind, left, right);
    }
    return left;
  }

  int32_t unary(bool counts) {
    if (++depth > limits::expression_depth) {
      messages.fatal(tokens.front().place, "the expression nests deeper than the limit of {}",
                     limits::expression_depth);
    }
    const int32_t value = operand(take(), counts);
    --depth;
    return value;
  }

  int32_t operand(const Token& token, bool counts) {
    switch (token.kind) {
      case TokenKind::Plus: return unary(counts);
      case TokenKind::Minus: return apply(TokenKind::Minus, 0, unary(counts));
      case TokenKind::Tilde: return ~unary(counts);
      case TokenKind::Bang: return unary(counts) == 0;
      case TokenKind::Number: return number(token);
      case TokenKind::Identifier: return undefined(token, counts);
      case TokenKind::LeftParen: {
        const int32_t value = binary(1, counts);
        const Token close = take();
        return close.kind == TokenKind::RightParen ? value : fail(close, "expected ')'");
      }
      default: return fail(token, "expected an integer expression");
    }
  }

  int32_t number(const Token& token) {
    std::string_view text = names[token.name];
    uint64_t value = 0;
    if (take_integer(text, value) && value <= UINT32_MAX && (text.empty() || text == "u" || text == "U")) {
      return static_cast<int32_t>(value);
    }
    return fail(token, formatted("'{}' is not a 32-bit integer, as a directive needs", names[token.name]));
  }

  int32_t undefined(const Token& token, bool counts) {
    const std::string_view name = names[token.name];
    if (name == "defined") return fail(token, "'defined' cannot come from a macro");
    if (tokens.front().kind == TokenKind::LeftParen)
      return fail(token, formatted("'{}' is not a macro with parameters", name));
    return es && counts ? fail(token, formatted("'{}' is not defined, which GLSL ES does not take for 0", name)) : 0;
  }
};

}  // namespace

std::optional<int32_t> take_directive_expression(std::span<const Token>& tokens, bool es, const Names& names,
                                                 Messages& messages) {
  Evaluator evaluator{tokens, es, names, messages};
  const int32_t value = evaluator.binary(1, true);
  return evaluator.failed ? std::nullopt : std::optional(value);
}

}  // namespace sheen::glsl
