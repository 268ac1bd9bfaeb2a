#include "glsl/parse/parser.h"

namespace sheen::glsl::syntax {

// Two names in a row start no expression, so the parser need not know which names are types.
bool Parser::starts_declaration() const {
  const Keyword word = keyword();
  if (word == Keyword::Qualifier) return !is_nonuniform_call();
  if (word == Keyword::Struct || word == Keyword::Precision || word == Keyword::SpirvType) return true;
  return is_identifier() && peek(length_of_type_name()).kind == TokenKind::Identifier;
}

const Declaration* Parser::declaration(Attributes leading_attributes, bool is_global) {
  if (keyword() == Keyword::Precision) return precision();
  const Location start = here();
  const Qualifiers given = qualifiers();
  if (!given.empty()) {
    const TokenKind after_name = is_identifier() ? peek(1).kind : TokenKind::End;
    if (after_name == TokenKind::LeftBrace) return block(given);
    if (is(TokenKind::Semicolon) || after_name == TokenKind::Semicolon || after_name == TokenKind::Comma) {
      return names_after(given);
    }
  } else if (!is_identifier() && keyword() != Keyword::Struct && keyword() != Keyword::SpirvType) {
    fail_expecting("a declaration");
  }

  const TypeSpecifier type = type_specifier();
  if (is_identifier() && peek(1).kind == TokenKind::LeftParen) {
    const Location location = here();
    return function({{DeclarationKind::Function, location}, leading_attributes, given, type, identifier("a name")},
                    is_global);
  }
  if (!leading_attributes.empty()) messages_.error(leading_attributes[0].location, "a variable takes no attributes");
  return variables(start, given, type, false);
}

const Declaration* Parser::precision() {
  const Location start = advance();
  const auto kind = static_cast<QualifierKind>(keywords_[peek().name].detail);
  if (keyword() != Keyword::Qualifier || kind < QualifierKind::HighP || kind > QualifierKind::LowP) {
    fail_expecting("highp, mediump or lowp");
  }
  advance();
  const TypeSpecifier type = type_specifier();
  expect(TokenKind::Semicolon);
  return make(Precision{{DeclarationKind::Precision, start}, kind, type});
}

const Declaration* Parser::names_after(Qualifiers given) {
  Items<Declarator> names;
  if (!is(TokenKind::Semicolon)) {
    do {
      const Location location = here();
      names.push_back({.name = identifier("a name"), .location = location});
    } while (accept(TokenKind::Comma));
  }
  expect(TokenKind::Semicolon);
  return make(QualifierDeclaration{{DeclarationKind::Qualifiers, given[0].location}, given, keep(names)});
}

const Declaration* Parser::block(Qualifiers given) {
  Block result{{DeclarationKind::Block, here()}, given, identifier("a name"), members()};
  if (is_identifier() && !follows_unended_braces()) result.instance = declarator();
  expect(TokenKind::Semicolon);
  return make(result);
}

// Whether the next declaration starts here, because the `;` after a struct or block was left out.
bool Parser::follows_unended_braces() const {
  return tokens_[at_ - 1].kind == TokenKind::RightBrace && starts_declaration() && starts_line();
}

const Declaration* Parser::function(Function head, bool is_global) {
  expect(TokenKind::LeftParen);
  accept_void_list();
  Items<Parameter> parameters;
  if (!is(TokenKind::RightParen)) {
    do {
      head.variadic = accept(TokenKind::Ellipsis);
      if (!head.variadic) parameters.push_back(parameter());
    } while (!head.variadic && accept(TokenKind::Comma));
  }
  expect(TokenKind::RightParen);
  head.parameters = keep(parameters);
  if (const Attributes trailing = attributes(); !trailing.empty()) {
    Items<Attribute> all(head.attributes);
    all.append(trailing);
    head.attributes = keep(all);
  }

  if (!is(TokenKind::LeftBrace)) {
    if (!is(TokenKind::Semicolon) && !braces_are_paired()) fail_expecting("'{' or ';'");
    expect(TokenKind::Semicolon);
  } else if (is_global) {
    head.body = compound();
  } else {
    messages_.error(head.location, "a function cannot be defined inside another; is a '}}' missing above?");
    at_ = head.qualifiers.empty() ? head.return_type.location.index : head.qualifiers[0].location.index;
    throw SyntaxError{};
  }
  return make(head);
}

Parameter Parser::parameter() {
  Parameter result{qualifiers(), type_specifier(), {.location = here()}};
  if (is(TokenKind::Identifier)) result.declarator = declarator();
  if (accept(TokenKind::Equal)) result.declarator.initializer = initializer();
  return result;
}

Declarator Parser::declarator() {
  const Location location = here();
  return {identifier("a name"), location, array_sizes()};
}

const Variables* Parser::variables(Location start, Qualifiers given, const TypeSpecifier& type, bool are_members) {
  Items<Declarator> declarators;
  if (are_members || (!is(TokenKind::Semicolon) && !follows_unended_braces())) {
    do {
      Declarator next = declarator();
      if (!are_members && accept(TokenKind::Equal)) next.initializer = recovering(&Parser::initializer);
      declarators.push_back(next);
    } while (accept(TokenKind::Comma));
  }
  expect(TokenKind::Semicolon);
  return make(Variables{{DeclarationKind::Variables, start}, given, type, keep(declarators)});
}

const Struct* Parser::structure() {
  const Level level = deeper_expression();
  Struct result{.location = advance()};
  if (!is(TokenKind::LeftBrace)) {
    result.location = here();
    result.name = identifier("a name");
  }
  result.members = members();
  return make(result);
}

// A fault in a member spoils the whole type, whose uses are then passed over in silence.
List<const Variables*> Parser::members() {
  expect(TokenKind::LeftBrace);
  Items<const Variables*> items;
  bool is_spoilt = false;
  do {
    const Location start = here();
    try {
      const Qualifiers given = qualifiers();
      items.push_back(variables(start, given, type_specifier(), true));
    } catch (const SyntaxError&) {
      if (expression_depth_ > 1 || !braces_are_paired()) throw;
      is_spoilt = true;
      skip_construct(start);
    }
  } while (!is(TokenKind::RightBrace) && !is(TokenKind::End));
  if (is_spoilt) throw SyntaxError{};
  expect(TokenKind::RightBrace);
  return keep(items);
}

}  // namespace sheen::glsl::syntax
