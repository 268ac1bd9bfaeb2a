#include "glsl/limits.h"
#include "glsl/parse/parser.h"

namespace sheen::glsl::syntax {

Parser::Level Parser::deeper_statement() {
  // The function's body is one level, and the innermost statement another.
  if (statement_depth_ > limits::statement_depth + 1) {
    messages_.fatal(here(), "statements nest deeper than the limit of {}", limits::statement_depth);
  }
  return Level(statement_depth_);
}

const Statement* Parser::statement() {
  const Level level = deeper_statement();
  const Location start = here();
  try {
    return statement_or_throw();
  } catch (const SyntaxError&) {
    if (!braces_are_paired()) throw;
    skip_construct(start);
    return make(Statement{StatementKind::Error, start});
  }
}

const Statement* Parser::statement_or_throw() {
  const Attributes given = attributes();
  switch (keyword()) {
    case Keyword::If: return if_statement(given);
    case Keyword::Switch: return switch_statement(given);
    case Keyword::For:
    case Keyword::While:
    case Keyword::Do: return loop(given);
    default: break;
  }
  if (!given.empty()) fail_expecting("an if, a switch or a loop after the attributes");
  switch (keyword()) {
    case Keyword::Case:
    case Keyword::Default: return case_label();
    case Keyword::Return:
    case Keyword::Jump: return jump();
    case Keyword::Else: fail_expecting("a statement");
    default: return is(TokenKind::LeftBrace) ? compound() : simple_statement();
  }
}

const Statement* Parser::simple_statement() {
  const Location start = here();
  if (accept(TokenKind::Semicolon)) return make(Statement{StatementKind::Empty, start});
  if (starts_declaration())
    return make(DeclarationStatement{{StatementKind::Declaration, start}, declaration({}, false)});
  const Expression* const value = expression();
  expect(TokenKind::Semicolon);
  return make(ExpressionStatement{{StatementKind::Expression, start}, value});
}

// The body of an `if` or a loop, whose braces are no level of their own.
const Statement* Parser::nested_statement() { return is(TokenKind::LeftBrace) ? compound() : statement(); }

const Compound* Parser::compound() {
  const Location start = here();
  expect(TokenKind::LeftBrace);
  Items<const Statement*> statements;
  while (!is(TokenKind::RightBrace) && !is(TokenKind::End)) statements.push_back(statement());
  const Location end = here();
  if (is(TokenKind::End) && at_ > quiet_until_) {
    messages_.error(start, "this '{{' is never closed");
    quiet_until_ = at_;
  }
  if (!accept(TokenKind::RightBrace)) statements.push_back(make(Statement{StatementKind::Error, end}));
  return make(Compound{{StatementKind::Compound, start}, keep(statements), end});
}

const Expression* Parser::parenthesized() {
  expect(TokenKind::LeftParen);
  const Expression* const value = recovering(&Parser::expression);
  expect(TokenKind::RightParen);
  return value;
}

const Statement* Parser::if_statement(Attributes given) {
  const Location start = here();
  Items<If::Branch> branches;
  const Statement* otherwise = nullptr;
  while (true) {
    branches.push_back({given, advance(), parenthesized(), nested_statement()});
    if (!accept(Keyword::Else)) break;
    const Location after_else = here();
    given = attributes();
    if (keyword() == Keyword::If) continue;
    at_ = after_else.index;
    otherwise = nested_statement();
    break;
  }
  return make(If{{StatementKind::If, start}, keep(branches), otherwise});
}

const Statement* Parser::switch_statement(Attributes given) {
  return make(Switch{{StatementKind::Switch, advance()}, given, parenthesized(), compound()});
}

const Statement* Parser::case_label() {
  const bool has_value = keyword() == Keyword::Case;
  const Case label{{StatementKind::Case, advance()}, has_value ? expression() : nullptr};
  expect(TokenKind::Colon);
  return make(label);
}

void Parser::loop_condition(Loop& result) {
  if (!starts_declaration()) {
    result.condition = recovering(&Parser::expression);
    return;
  }
  Variables variable{{DeclarationKind::Variables, here()}, qualifiers(), type_specifier()};
  Declarator only = declarator();
  expect(TokenKind::Equal);
  only.initializer = initializer();
  variable.declarators = {make(only), 1};
  result.condition_variable = make(variable);
}

const Statement* Parser::loop(Attributes given) {
  const Keyword word = keyword();
  const Loop::Form form = word == Keyword::For  ? Loop::Form::For
                          : word == Keyword::Do ? Loop::Form::DoWhile
                                                : Loop::Form::While;
  Loop result{{StatementKind::Loop, advance()}, form, given};
  if (form == Loop::Form::DoWhile) {
    result.body = nested_statement();
    if (!accept(Keyword::While)) fail_expecting("'while'");
    result.condition = parenthesized();
    expect(TokenKind::Semicolon);
    return make(result);
  }

  expect(TokenKind::LeftParen);
  if (form == Loop::Form::While) {
    loop_condition(result);
  } else {
    result.start = simple_statement();
    if (!is(TokenKind::Semicolon)) loop_condition(result);
    expect(TokenKind::Semicolon);
    if (!is(TokenKind::RightParen)) result.step = recovering(&Parser::expression);
  }
  expect(TokenKind::RightParen);
  result.body = nested_statement();
  return make(result);
}

const Statement* Parser::jump() {
  const Location start = here();
  const Statement* result = nullptr;
  if (accept(Keyword::Return)) {
    result = make(Return{{StatementKind::Return, start}, is(TokenKind::Semicolon) ? nullptr : expression()});
  } else {
    result = make(Statement{static_cast<StatementKind>(take_keyword().detail), start});
  }
  expect(TokenKind::Semicolon);
  return result;
}

}  // namespace sheen::glsl::syntax
