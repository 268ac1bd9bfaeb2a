#include "glsl/preprocess/expander.h"

#include <string>

#include "glsl/limits.h"

namespace sheen::glsl {

bool Expander::has_pending(Input input) {
  for (; pending_.size() > input.floor; pending_.pop_back()) {
    if (!pending_.back().tokens.empty()) return true;
    if (pending_.back().macro) pending_.back().macro->is_expanding = false;
  }
  return false;
}

// A macro stays out of use until the token after its last is asked for.
Token Expander::take(Input input) {
  if (!has_pending(input)) return input.lexer ? input.lexer->next() : Token{};
  Pending& pending = pending_.back();
  Token token = pending.tokens.front();
  pending.tokens = pending.tokens.subspan(1);
  if (pending.expansion != 0) token.place.expansion = pending.expansion;
  if (token.kind == TokenKind::Identifier) {
    const Macro* const macro = macros_.find(token.name);
    token.never_expands |= macro && macro->is_expanding;
  }
  return token;
}

bool Expander::take_left_paren(Input input) {
  const Token next = has_pending(input) ? pending_.back().tokens.front() : input.lexer ? input.lexer->peek() : Token{};
  if (next.kind == TokenKind::LeftParen) take(input);
  return next.kind == TokenKind::LeftParen;
}

void Expander::drain(Input input, std::vector<Token>& out) {
  while (has_pending(input)) expand(take(input), input, out);
}

void Expander::expand(const Token& token, Input input, std::vector<Token>& out) {
  Macro* const macro = token.kind == TokenKind::Identifier && !token.never_expands ? macros_.find(token.name) : nullptr;
  if (!macro || (macro->kind == Macro::Kind::Function && !take_left_paren(input))) return out.push_back(token);
  if (macro->kind >= Macro::Kind::Line) return out.push_back(value_of_predefined(*macro, token));

  spend(macro->body.size() + 1, token);
  if (macro->kind == Macro::Kind::Object && !macro->pastes) {
    pending_.push_back({macro->body, macro, sources_.add_expansion(token.name, token.place), {}});
  } else {
    Arguments arguments;
    if (macro->kind == Macro::Kind::Function && !read_arguments(*macro, token, input, arguments)) {
      return out.push_back({.kind = TokenKind::Error, .place = token.place});
    }
    std::vector<Token> tokens = substitute(*macro, token, arguments);
    const std::span<const Token> view = tokens;
    pending_.push_back({view, macro, 0, std::move(tokens)});
  }
  macro->is_expanding = true;
}

Token Expander::value_of_predefined(const Macro& macro, const Token& use) {
  Token token = use;
  token.kind = TokenKind::Number;
  if (macro.kind == Macro::Kind::Number) {
    token.name = names_.intern(formatted("{}", macro.number));
    return token;
  }
  const SourceMap::Position position = sources_.position(sources_.offset_in_code(use.place));
  if (macro.kind == Macro::Kind::Line) {
    token.name = names_.intern(formatted("{}", position.line));
  } else if (position.file_is_number) {
    token.name = names_.intern(position.file);
  } else {
    token.kind = TokenKind::String;
    token.name = names_.intern(formatted("\"{}\"", position.file));
  }
  return token;
}

bool Expander::read_arguments(const Macro& macro, const Token& use, Input input, Arguments& arguments) {
  arguments.tokens.reserve(16);
  for (size_t depth = 1; depth != 0;) {
    const Token token = take(input);
    if (token.kind == TokenKind::End) messages_.fatal(use.place, "the arguments of '{}' lack a ')'", names_[use.name]);
    if (token.kind == TokenKind::Hash && token.starts_line) {
      messages_.fatal(token.place, "a directive cannot stand in the arguments of the macro '{}'", names_[use.name]);
    }
    if (token.kind == TokenKind::LeftParen) ++depth;
    if (token.kind == TokenKind::RightParen) --depth;
    if (depth == 0 || (depth == 1 && token.kind == TokenKind::Comma)) {
      arguments.ends.push_back(static_cast<uint32_t>(arguments.tokens.size()));
    } else {
      arguments.tokens.push_back(token);
    }
  }
  spend(arguments.tokens.size() + arguments.ends.size(), use);

  const size_t wanted = macro.parameters.size();
  const size_t given =
      arguments.ends.size() == 1 && arguments.tokens.empty() && wanted != 1 ? 0 : arguments.ends.size();
  if (given == wanted) return true;
  messages_.error(use.place, "the macro '{}' takes {} argument{}, not {}", names_[use.name], wanted,
                  wanted == 1 ? "" : "s", given);
  messages_.note(macro.place, "its definition");
  return false;
}

std::vector<Token> Expander::substitute(const Macro& macro, const Token& use, const Arguments& arguments) {
  const uint32_t expansion = sources_.add_expansion(use.name, use.place);
  const std::span<const Token> body = macro.body;
  const auto is_at = [&](size_t index, TokenKind kind) { return index < body.size() && body[index].kind == kind; };
  std::vector<Token> out;
  out.reserve(body.size() + arguments.tokens.size());
  size_t operand_start = 0;  // of the tokens that are pasted into one
  bool is_pasting = false;

  for (size_t index = 0; index < body.size(); ++index) {
    Token token = body[index];
    token.place.expansion = expansion;
    if (token.kind == TokenKind::HashHash) {
      if (index == 0 || index + 1 == body.size()) messages_.error(token.place, "'##' needs a token on each side");
      is_pasting = true;
      continue;
    }
    if (!is_pasting) operand_start = out.size();
    const size_t start = out.size();
    if (token.kind == TokenKind::Hash && is_at(index + 1, TokenKind::Parameter)) {
      out.push_back(stringify(arguments[body[++index].name.index], token));
    } else if (token.kind != TokenKind::Parameter) {
      out.push_back(token);
    } else if (const auto argument = arguments[token.name.index]; is_pasting || is_at(index + 1, TokenKind::HashHash)) {
      spend(argument.size(), use);
      out.insert(out.end(), argument.begin(), argument.end());
    } else {
      expand_argument(argument, use, out);
    }
    if (std::exchange(is_pasting, false) && start > operand_start && start < out.size()) {
      paste(out[start - 1], out[start]);
      out.erase(out.begin() + static_cast<ptrdiff_t>(start));
    }
  }
  return out;
}

void Expander::expand_argument(std::span<const Token> argument, const Token& use, std::vector<Token>& out) {
  if (++argument_depth_ > limits::macro_argument_depth) {
    messages_.fatal(use.place, "calls of macros nest deeper than the limit of {}", limits::macro_argument_depth);
  }
  const size_t start = out.size();
  const Input input{pending_.size(), nullptr};
  pending_.push_back({.tokens = argument});
  drain(input, out);
  spend(std::max(argument.size(), out.size() - start), use);
  --argument_depth_;
}

Token Expander::stringify(std::span<const Token> argument, Token hash) {
  std::string text = "\"";
  for (const Token& token : argument) {
    if (token.after_space && text.size() > 1) text += ' ';
    for (const char letter : spelling_of(token, names_)) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    spend(spelling_of(token, names_).size(), hash);
  }
  hash.kind = TokenKind::String;
  hash.name = names_.intern(text + '"');
  return hash;
}

void Expander::paste(Token& left, const Token& right) {
  if (left.kind == TokenKind::Error) return;
  const std::string text = std::string(spelling_of(left, names_)).append(spelling_of(right, names_));
  spend(text.size() / sizeof(Token), left);
  const Lexeme lexeme = scan_token(text.c_str());
  if (text.size() > limits::token_length) {
    messages_.fatal(left.place, "'##' makes a token longer than the limit of {} characters", limits::token_length);
  }
  if (lexeme.length != text.size()) messages_.error(left.place, "'##' makes '{}', which is not one token", text);
  left.kind = lexeme.length == text.size() ? lexeme.kind : TokenKind::Error;
  left.name = left.kind < TokenKind::Error ? names_.intern(text) : Name{};
  left.never_expands = false;
}

void Expander::spend(size_t tokens, const Token& use) {
  spent_ += tokens;
  if (spent_ <= limits::expanded_tokens) return;
  messages_.fatal(Place{sources_.offset_in_code(use.place)}, "macros expand to more than the limit of {} tokens",
                  limits::expanded_tokens);
}

}  // namespace sheen::glsl
