#pragma once

#include <span>
#include <vector>

#include "glsl/preprocess/macros.h"

namespace sheen::glsl {

// Expands macros by C's rules. Only calls inside arguments recurse.
class Expander {
 public:
  Expander(Macros& macros, SourceMap& sources, Names& names, Messages& messages)
      : macros_(macros), sources_(sources), names_(names), messages_(messages) {}

  // Appends `token`, which `lexer` gave, or all that it expands to. Arguments come from `lexer` too.
  void append(const Token& token, Lexer& lexer, std::vector<Token>& out) {
    if (token.kind == TokenKind::Identifier && macros_.find(token.name)) {
      const Input input{0, &lexer};
      expand(token, input, out);
      drain(input, out);
    } else {
      out.push_back(token);
    }
  }

 private:
  // Tokens that wait to be scanned again.
  struct Pending {
    std::span<const Token> tokens;
    Macro* macro = nullptr;  // that gave them
    uint32_t expansion = 0;  // to be stamped on each, if it is not 0
    std::vector<Token> storage;
  };
  // What is pending above `floor`, and then the lexer if there is one.
  struct Input {
    size_t floor;
    Lexer* lexer;
  };
  struct Arguments {
    std::vector<Token> tokens;
    std::vector<uint32_t> ends;

    std::span<const Token> operator[](size_t index) const {
      return std::span(tokens).first(ends[index]).subspan(index == 0 ? 0 : ends[index - 1]);
    }
  };

  bool has_pending(Input input);
  Token take(Input input);
  bool take_left_paren(Input input);
  void drain(Input input, std::vector<Token>& out);
  void expand(const Token& token, Input input, std::vector<Token>& out);
  Token value_of_predefined(const Macro& macro, const Token& use);
  bool read_arguments(const Macro& macro, const Token& use, Input input, Arguments& arguments);
  std::vector<Token> substitute(const Macro& macro, const Token& use, const Arguments& arguments);
  void expand_argument(std::span<const Token> argument, const Token& use, std::vector<Token>& out);
  Token stringify(std::span<const Token> argument, Token hash);
  void paste(Token& left, const Token& right);
  void spend(size_t tokens, const Token& use);

  Macros& macros_;
  SourceMap& sources_;
  Names& names_;
  Messages& messages_;
  std::vector<Pending> pending_;
  size_t argument_depth_ = 0;
  size_t spent_ = 0;
};

}  // namespace sheen::glsl
