// Qualifiers, attributes and type specifiers.

#include "glsl/limits.h"
#include "glsl/parse/parser.h"

namespace sheen::glsl::syntax {

bool Parser::is_nonuniform_call() const {
  return keyword() == Keyword::Qualifier && peek(1).kind == TokenKind::LeftParen &&
         static_cast<QualifierKind>(keywords_[peek().name].detail) == QualifierKind::NonUniform;
}

void Parser::accept_void_list() {
  if (is_identifier() && peek(1).kind == TokenKind::RightParen && names_[peek().name] == "void") advance();
}

Qualifiers Parser::qualifiers() {
  Items<Qualifier> items;
  while (keyword() == Keyword::Qualifier) {
    Qualifier qualifier{.location = here(), .spelling = peek().name};
    qualifier.kind = static_cast<QualifierKind>(take_keyword().detail);
    if (qualifier.kind == QualifierKind::Layout) qualifier.layout = layout_list();
    if (qualifier.kind >= QualifierKind::SpirvInstruction) qualifier.spirv = spirv_arguments();
    items.push_back(qualifier);
  }
  return keep(items);
}

List<NamedValue> Parser::layout_list() {
  expect(TokenKind::LeftParen);
  Items<NamedValue> items;
  do {
    if (!is_identifier() && names_[peek().name] != "shared") fail_expecting("a layout qualifier");
    items.push_back({peek().name, advance(), accept(TokenKind::Equal) ? conditional() : nullptr});
  } while (accept(TokenKind::Comma));
  expect(TokenKind::RightParen);
  return keep(items);
}

const SpirvArguments* Parser::spirv_arguments() {
  Items<const Expression*> extensions;
  Items<const Expression*> capabilities;
  Items<NamedValue> named;
  Items<SpirvArguments::Operand> operands;
  expect(TokenKind::LeftParen);
  do {
    if (!is_identifier() || peek(1).kind != TokenKind::Equal) {
      operands.push_back({accept(Keyword::SpirvId), conditional()});
      continue;
    }
    const Name name = peek().name;
    const Location location = advance();
    advance();
    if (names_[name] != "extensions" && names_[name] != "capabilities") {
      named.push_back({name, location, conditional()});
      continue;
    }
    expect(TokenKind::LeftBracket);
    do {
      (names_[name] == "extensions" ? extensions : capabilities).push_back(conditional());
    } while (accept(TokenKind::Comma));
    expect(TokenKind::RightBracket);
  } while (accept(TokenKind::Comma));
  expect(TokenKind::RightParen);
  return make(SpirvArguments{keep(extensions), keep(capabilities), keep(named), keep(operands)});
}

Attributes Parser::attributes() {
  if (!is(TokenKind::LeftBracket) || peek(1).kind != TokenKind::LeftBracket) return {};
  at_ += 2;
  Items<Attribute> items;
  do {
    if (!is(TokenKind::Identifier)) fail_expecting("an attribute");
    items.push_back({peek().name, advance(), is(TokenKind::LeftParen) ? arguments() : Expressions()});
  } while (accept(TokenKind::Comma));
  expect(TokenKind::RightBracket);
  expect(TokenKind::RightBracket);
  return keep(items);
}

// How many tokens the identifier here would take as a type, with its parameters and array sizes.
uint32_t Parser::length_of_type_name() const {
  uint32_t ahead = 1;
  if (keyword() == Keyword::GenericType && peek(1).kind == TokenKind::Less) {
    for (int parens = 0; parens > 0 || peek(ahead).kind != TokenKind::Greater; ++ahead) {
      const TokenKind kind = peek(ahead).kind;
      if (kind == TokenKind::End || kind == TokenKind::Semicolon || ahead > limits::type_parameter_tokens) return 1;
      parens += (kind == TokenKind::LeftParen) - (kind == TokenKind::RightParen);
    }
    ++ahead;
  }
  return past_brackets(ahead);
}

TypeSpecifier Parser::type_specifier() {
  TypeSpecifier type{.location = here()};
  if (keyword() == Keyword::Struct) {
    type.structure = structure();
  } else if (accept(Keyword::SpirvType)) {
    type.spirv_type = spirv_arguments();
  } else {
    const bool is_generic = keyword() == Keyword::GenericType;
    type.name = identifier("a type");
    if (is_generic && accept(TokenKind::Less)) {
      const Level level = deeper_expression();
      Items<const Expression*> parameters;
      do {
        const bool is_spirv = parameters.empty() && names_[type.name] == "coopmat" && accept(Keyword::SpirvType);
        if (is_spirv) type.spirv_component = spirv_arguments();
        parameters.push_back(is_spirv ? nullptr : binary(precedence_of(TokenKind::Greater) + 1));
      } while (accept(TokenKind::Comma));
      expect(TokenKind::Greater);
      type.parameters = keep(parameters);
    }
  }
  type.array_sizes = array_sizes();
  return type;
}

ArraySizes Parser::array_sizes() {
  if (!is(TokenKind::LeftBracket)) return {};
  const Level level = deeper_expression();
  Items<ArraySize> sizes;
  while (is(TokenKind::LeftBracket)) {
    reach_depth(expression_depth_ + sizes.size());
    sizes.push_back({advance(), is(TokenKind::RightBracket) ? nullptr : conditional()});
    expect(TokenKind::RightBracket);
  }
  return keep(sizes);
}

}  // namespace sheen::glsl::syntax
