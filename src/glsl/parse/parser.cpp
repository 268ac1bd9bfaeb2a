#include "glsl/parse/parser.h"

#include <algorithm>

#include "glsl/parse/parse.h"

namespace sheen::glsl::syntax {
namespace {

int change_in_depth(TokenKind kind, TokenKind open, TokenKind close) { return (kind == open) - (kind == close); }

}  // namespace

Parser::Parser(const Compilation& compilation)
    : compilation_(compilation),
      names_(compilation.names),
      messages_(compilation.messages),
      dialect_(compilation.dialect),
      keywords_(names_, dialect_),
      tokens_(compilation.sources.tokens.data()) {}

Unit Parser::unit() {
  SmallVector<const Declaration*, 64> declarations;
  while (!is(TokenKind::End)) {
    const Location start = here();
    if (accept(TokenKind::Semicolon)) {
      if (at_ > quiet_until_) dialect_.require(start, 460, 0, {}, "a ';' that ends no declaration");
      continue;
    }
    try {
      declarations.push_back(declaration(attributes(), true));
    } catch (const SyntaxError&) {
      if (braces_are_paired()) {
        skip_construct(start);
      } else {
        skip_by_indentation(start);
      }
      if (here() == start) advance();
    }
  }

  std::ranges::sort(skipped_names_);
  Items<Name> skipped;
  for (const Name name : skipped_names_) {
    if (skipped.empty() || skipped.back() != name) skipped.push_back(name);
  }
  return {keep(declarations), keep(skipped)};
}

// Where it is plain that the token was left out, the parser goes on as if it were there.
void Parser::expect(TokenKind kind) {
  if (accept(kind)) return;
  using enum TokenKind;
  const bool was_left_out = kind == Semicolon ? (starts_line() && !is(LeftBrace)) || is(RightBrace) || is(End)
                                              : kind == RightParen && is(LeftBrace);
  const std::string what = formatted("'{}'", spelling_of(kind));
  if (!was_left_out) fail_expecting(what);
  report_expected(what, Location{at_ - 1});
  if (!braces_are_paired()) throw SyntaxError{};
}

Name Parser::identifier(std::string_view what) {
  if (!is_identifier()) fail_expecting(what);
  const Name name = peek().name;
  if (keyword() == Keyword::Reserved && std::ranges::count(reported_words_, name) == 0) {
    messages_.error(here(), "'{}' is a reserved word", names_[name]);
    reported_words_.push_back(name);
    skipped_names_.push_back(name);
  }
  advance();
  return name;
}

const KeywordFacts& Parser::take_keyword() {
  const KeywordFacts& facts = keywords_[peek().name];
  require_word(dialect_, facts.availability, here(), {facts.spelling, facts.length});
  advance();
  return facts;
}

void Parser::report_expected(std::string_view what, Location where) {
  const bool is_echo = at_ <= quiet_until_ || is(TokenKind::Error);
  quiet_until_ = at_ + 1;
  if (is_echo) return;
  const std::string_view found = spelling_of(peek(), names_);
  if (where != here()) {
    messages_.error(where, "expected {} after '{}'", what, spelling_of(tokens_[where.index], names_));
  } else if (is(TokenKind::End)) {
    messages_.error(where, "expected {}, but the file ends", what);
  } else if (is(TokenKind::Stray) && found[0] == '"') {
    messages_.error(where, "this string is never closed");
  } else if (is(TokenKind::Stray)) {
    messages_.error(where, "GLSL has no use for the character '{}'", found);
  } else {
    messages_.error(where, "expected {}, not {}'{}'", what, keyword() > Keyword::Reserved ? "the keyword " : "", found);
  }
}

void Parser::fail_expecting(std::string_view what) {
  report_expected(what, here());
  throw SyntaxError{};
}

bool Parser::starts_line() const {
  const SourceMap::Position last = compilation_.sources.position(Location{at_ - 1});
  const SourceMap::Position next = compilation_.sources.position(here());
  return last.line_text.data() != next.line_text.data();
}

// If they are not, no construct's end can be trusted.
bool Parser::braces_are_paired() {
  if (!open_braces_) {
    open_braces_ = 0;
    for (const Token& token : compilation_.sources.tokens) {
      *open_braces_ += change_in_depth(token.kind, TokenKind::LeftBrace, TokenKind::RightBrace);
    }
  }
  return *open_braces_ == 0;
}

// Looks past any number of [...], but not past the end of the statement.
uint32_t Parser::past_brackets(uint32_t ahead) const {
  for (int depth = 0; depth > 0 || peek(ahead).kind == TokenKind::LeftBracket; ++ahead) {
    const TokenKind kind = peek(ahead).kind;
    if (kind == TokenKind::End || kind == TokenKind::Semicolon || kind == TokenKind::LeftBrace) break;
    depth += change_in_depth(kind, TokenKind::LeftBracket, TokenKind::RightBracket);
  }
  return ahead;
}

void Parser::skip_token() {
  if (is(TokenKind::Identifier)) skipped_names_.push_back(peek().name);
  advance();
}

// Goes past the end of the statement or declaration that has failed, or up to the brace that closes its scope.
void Parser::skip_construct(Location start) {
  using enum TokenKind;
  const uint32_t fault = std::exchange(at_, start.index);
  int braces = 0;
  int parens = 0;
  const bool is_for = keyword() == Keyword::For || is(LeftBracket);
  bool is_body = false;  // and so no declarator follows its closing brace
  while (!is(End) && !(is(RightBrace) && braces == 0 && at_ >= fault)) {
    const TokenKind kind = peek().kind;
    if (kind == LeftBrace && braces == 0)
      is_body = at_ == start.index || tokens_[at_ - 1].kind == RightParen || (is_for && parens > 0);
    parens = kind == LeftBrace ? 0 : parens + change_in_depth(kind, LeftParen, RightParen);
    braces = std::max(0, braces + change_in_depth(kind, LeftBrace, RightBrace));
    skip_token();
    if (at_ <= fault || braces > 0 || keyword() == Keyword::Else) continue;
    if (kind == Semicolon && (parens <= 0 || (!is_for && starts_line()))) break;
    if (kind == RightBrace && (is_body || starts_line()) && !is(Semicolon)) break;
  }
  quiet_until_ = is(End) ? at_ : std::min(quiet_until_, at_ - 1);
}

// Goes to the next line that starts a declaration, and is indented no more than the first in the shader.
void Parser::skip_by_indentation(Location start) {
  const uint32_t fault = std::exchange(at_, start.index);
  const auto column = [&](Location location) { return compilation_.sources.position(location).column; };
  const auto starts_global = [&] {
    const TokenKind last = tokens_[at_ - 1].kind;
    return (last == TokenKind::Semicolon || last == TokenKind::RightBrace) && starts_line() &&
           column(here()) <= column(Location{1}) && starts_declaration();
  };
  do {
    skip_token();
  } while (!is(TokenKind::End) && (at_ < fault || !starts_global()));
  quiet_until_ = 0;
}

// Goes up to what ends the expression that has failed.
void Parser::skip_expression(Location start) {
  using enum TokenKind;
  const uint32_t fault = std::exchange(at_, start.index);
  const bool has_braces = is(LeftBrace);
  for (int depth = 0; !is(End); advance()) {
    if (is(Semicolon) && (depth <= 0 || peek(1).starts_line)) break;
    if (!has_braces && (is(LeftBrace) || is(RightBrace))) break;
    const bool closes = is(RightParen) || is(RightBrace);
    if (at_ >= fault && depth <= 0 && (closes || is(Comma))) break;
    depth += (is(LeftParen) || is(LeftBrace)) - closes;
  }
  quiet_until_ = at_;
}

std::string_view spelling_of(Operator op) {
  static constexpr char spellings[][3] = {
      "",   "+", "-", "!",  "~",  "++", "--", "++", "--", "*", "/",  "%",  "+",  "-", "<<",
      ">>", "<", ">", "<=", ">=", "==", "!=", "&",  "^",  "|", "&&", "^^", "||", ","};
  return spellings[static_cast<size_t>(op)];
}

}  // namespace sheen::glsl::syntax

sheen::glsl::syntax::Unit sheen::glsl::parse(const Compilation& compilation) {
  return syntax::Parser(compilation).unit();
}
