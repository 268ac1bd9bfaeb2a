#pragma once

#include <span>
#include <vector>

#include "glsl/extensions.h"
#include "glsl/preprocess/lexer.h"

namespace sheen::glsl {

struct Macro {
  enum class Kind : uint8_t { Object, Function, Line, File, Number };  // the last three are predefined

  Kind kind = Kind::Object;
  bool pastes = false;        // its body has `##`
  bool is_expanding = false;  // and so does not expand again
  uint32_t number = 0;        // the value of a Number
  Place place;
  std::span<const Name> parameters;
  std::span<const Token> body;
};

// The macros in force. Those that GLSL predefines come into being when their names are first met.
class Macros {
 public:
  Macros(const Dialect& dialect, Names& names, Messages& messages)
      : dialect_(dialect), names_(names), messages_(messages) {}

  // Null if there is none. The dialect's version must be known.
  Macro* find(Name name) {
    if (name.index >= by_name_.size()) meet_new_names();
    return by_name_[name.index];
  }

  // Each reads its directive from after the keyword.
  void define(Lexer& lexer, bool is_in_preamble);
  bool undefine(Lexer& lexer);  // false after an error

 private:
  void meet_new_names();
  Macro* predefined(std::string_view name);
  uint32_t value_of_gl_macro(std::string_view name) const;
  bool may_change(const Token& name, bool may_be_reserved);
  void read_parameters(Lexer& lexer);
  void read_body(Lexer& lexer, Macro& macro);
  template <class T>
  std::span<const T> kept(const std::vector<T>& items);

  const Dialect& dialect_;
  Names& names_;
  Messages& messages_;
  Arena arena_;
  std::vector<Macro*> by_name_;
  // Of the macro that is being defined.
  std::vector<Name> parameters_;
  std::vector<uint32_t> parameter_numbers_;  // by name, from 1
  std::vector<Token> body_;
};

}  // namespace sheen::glsl
