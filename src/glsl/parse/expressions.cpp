#include <algorithm>

#include "glsl/limits.h"
#include "glsl/parse/parser.h"

namespace sheen::glsl::syntax {
namespace {

Operator binary_operator(TokenKind kind) {
  switch (kind) {
    case TokenKind::Star: return Operator::Multiply;
    case TokenKind::Slash: return Operator::Divide;
    case TokenKind::Percent: return Operator::Modulo;
    case TokenKind::Plus: return Operator::Add;
    case TokenKind::Minus: return Operator::Subtract;
    case TokenKind::ShiftLeft: return Operator::ShiftLeft;
    case TokenKind::ShiftRight: return Operator::ShiftRight;
    case TokenKind::Less: return Operator::Less;
    case TokenKind::Greater: return Operator::Greater;
    case TokenKind::LessEqual: return Operator::LessEqual;
    case TokenKind::GreaterEqual: return Operator::GreaterEqual;
    case TokenKind::EqualEqual: return Operator::Equal;
    case TokenKind::BangEqual: return Operator::NotEqual;
    case TokenKind::And: return Operator::BitAnd;
    case TokenKind::Caret: return Operator::BitXor;
    case TokenKind::Or: return Operator::BitOr;
    case TokenKind::AndAnd: return Operator::LogicalAnd;
    case TokenKind::CaretCaret: return Operator::LogicalXor;
    case TokenKind::OrOr: return Operator::LogicalOr;
    default: return Operator::None;
  }
}

// Add for `+=`.
Operator compound_operator(TokenKind kind) {
  if (kind < TokenKind::Plus || precedence_of(kind) != 0) return Operator::None;
  return binary_operator(static_cast<TokenKind>(static_cast<int>(kind) - 1));
}

Operator prefix_operator(TokenKind kind) {
  switch (kind) {
    case TokenKind::Plus: return Operator::Plus;
    case TokenKind::Minus: return Operator::Negate;
    case TokenKind::Bang: return Operator::LogicalNot;
    case TokenKind::Tilde: return Operator::BitNot;
    case TokenKind::PlusPlus: return Operator::PreIncrement;
    case TokenKind::MinusMinus: return Operator::PreDecrement;
    default: return Operator::None;
  }
}

}  // namespace

void Parser::reach_depth(size_t depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth > limits::expression_depth) {
    messages_.fatal(here(), "the expression nests deeper than the limit of {}", limits::expression_depth);
  }
}

Parser::Level Parser::deeper_expression() {
  reach_depth(expression_depth_ + 1);
  return Level(expression_depth_);
}

// An Error node stands for what cannot be read, so that the construct around it is still checked.
const Expression* Parser::recovering(const Expression* (Parser::*read)()) {
  const Location start = here();
  try {
    return (this->*read)();
  } catch (const SyntaxError&) {
    if (expression_depth_ != 0 || !braces_are_paired()) throw;
    skip_expression(start);
    return make(Expression{ExpressionKind::Error, start});
  }
}

const Expression* Parser::expression() {
  const Expression* const first = assignment();
  if (!is(TokenKind::Comma)) return first;
  Items<Binary::Step> steps;
  while (is(TokenKind::Comma)) steps.push_back({Operator::Comma, advance(), assignment()});
  return make(Binary{{ExpressionKind::Binary, steps.back().location}, first, keep(steps)});
}

const Expression* Parser::assignment() {
  const Expression* const target = conditional();
  const Operator op = compound_operator(peek().kind);
  if (op == Operator::None && !is(TokenKind::Equal)) return target;
  const Level level = deeper_expression();
  return make(Assignment{{ExpressionKind::Assignment, advance()}, op, target, assignment()});
}

const Expression* Parser::conditional() {
  const Expression* const condition = binary(1);
  if (!is(TokenKind::Question)) return condition;
  const Level level = deeper_expression();
  const Location location = advance();
  const Expression* const if_true = expression();
  expect(TokenKind::Colon);
  return make(Conditional{{ExpressionKind::Conditional, location}, condition, if_true, assignment()});
}

const Expression* Parser::binary(int weakest) {
  const Expression* const first = unary();
  if (precedence_of(peek().kind) < weakest) return first;
  const Level level = deeper_expression();
  Items<Binary::Step> steps;
  for (int precedence = 0; (precedence = precedence_of(peek().kind)) >= weakest;) {
    steps.push_back({binary_operator(peek().kind), advance(), binary(precedence + 1)});
  }
  return make(Binary{{ExpressionKind::Binary, steps.back().location}, first, keep(steps)});
}

const Expression* Parser::unary() {
  const Operator op = prefix_operator(peek().kind);
  if (op == Operator::None) return postfix();
  const Level level = deeper_expression();
  return make(Unary{{ExpressionKind::Unary, advance()}, op, unary()});
}

// Each suffix puts all that came before it one level deeper in the tree.
const Expression* Parser::postfix() {
  const size_t deepest_outside = std::exchange(deepest_, expression_depth_);
  const Expression* base = primary();
  for (;; reach_depth(deepest_ + 1)) {
    if (is(TokenKind::LeftBracket)) {
      const Level level = deeper_expression();
      base = make(Index{{ExpressionKind::Index, advance()}, base, expression()});
      expect(TokenKind::RightBracket);
    } else if (accept(TokenKind::Dot)) {
      const Location location = here();
      const Name name = identifier("the name of a member");
      if (is(TokenKind::LeftParen)) {
        base = make(MethodCall{{ExpressionKind::MethodCall, location}, base, name, arguments()});
      } else {
        base = make(Member{{ExpressionKind::Member, location}, base, name});
      }
    } else if (is(TokenKind::PlusPlus) || is(TokenKind::MinusMinus)) {
      const Operator op = is(TokenKind::PlusPlus) ? Operator::PostIncrement : Operator::PostDecrement;
      base = make(Unary{{ExpressionKind::Unary, advance()}, op, base});
    } else {
      deepest_ = std::max(deepest_, deepest_outside);
      return base;
    }
  }
}

const Expression* Parser::primary() {
  if (is(TokenKind::Number)) return number();
  if (is(TokenKind::String)) return string();
  if (is(TokenKind::Error)) return make(Expression{ExpressionKind::Error, advance()});
  if (accept(TokenKind::LeftParen)) {
    const Level level = deeper_expression();
    const Expression* const inner = expression();
    expect(TokenKind::RightParen);
    return inner;
  }
  const Keyword word = keyword();
  if (word == Keyword::True || word == Keyword::False) {
    return make(Literal{{ExpressionKind::Literal, advance()}, LiteralType::Bool, word == Keyword::True});
  }
  if (is_nonuniform_call()) {
    const TypeSpecifier callee{.location = here(), .name = peek().name};
    take_keyword();
    return make(Call{{ExpressionKind::Call, callee.location}, callee, arguments()});
  }
  if (is_identifier() && peek(length_of_type_name()).kind == TokenKind::LeftParen) return call();
  return make(Identifier{{ExpressionKind::Identifier, here()}, identifier("an expression")});
}

const Expression* Parser::call() { return make(Call{{ExpressionKind::Call, here()}, type_specifier(), arguments()}); }

Expressions Parser::arguments() {
  const Level level = deeper_expression();
  expect(TokenKind::LeftParen);
  accept_void_list();
  Items<const Expression*> items;
  if (!is(TokenKind::RightParen)) {
    do {
      items.push_back(assignment());
    } while (accept(TokenKind::Comma));
  }
  expect(TokenKind::RightParen);
  return keep(items);
}

const Expression* Parser::initializer() {
  if (!is(TokenKind::LeftBrace)) return assignment();
  const Level level = deeper_expression();
  const Location location = advance();
  Items<const Expression*> elements;
  while (!is(TokenKind::RightBrace)) {
    elements.push_back(initializer());
    if (!accept(TokenKind::Comma)) break;
  }
  expect(TokenKind::RightBrace);
  return make(InitializerList{{ExpressionKind::InitializerList, location}, keep(elements)});
}

}  // namespace sheen::glsl::syntax
