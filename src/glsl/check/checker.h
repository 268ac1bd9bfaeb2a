// The state that all of check/ shares.
#pragma once

#include <vector>

#include "glsl/check/modes.h"
#include "glsl/check/symbols.h"
#include "glsl/extensions.h"
#include "glsl/messages.h"
#include "glsl/names.h"

namespace sheen::glsl {

struct Checker {
  Checker(Names& names, Messages& messages, Dialect& dialect) : names(names), messages(messages), dialect(dialect) {}

  Names& names;
  Messages& messages;
  Dialect& dialect;

  Arena arena;  // for variables and the typed tree; it runs no destructors
  TypeTable types;
  Scopes scopes;
  ShaderModes modes;

  uint32_t variable_count = 0;
  std::vector<Variable*> globals;  // in the order of their declarations; built-in ones from their first use

  template <class T>
  T* make(T value = {}) {
    return new (arena.allocate<T>(1)) T(value);
  }
};

}  // namespace sheen::glsl
