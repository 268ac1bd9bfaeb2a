// The state that all of check/ shares.
#pragma once

#include <vector>

#include "glsl/check/code_state.h"
#include "glsl/check/declaration_state.h"
#include "glsl/check/modes.h"
#include "glsl/check/symbols.h"
#include "glsl/compilation.h"
#include "glsl/parse/syntax.h"
#include "glsl/resource_limits.h"

namespace sheen::glsl {

struct Checker {
  Checker(const Compilation& shared, const syntax::Unit& parsed);

  const Compilation& compilation;
  const syntax::Unit& unit;
  Names& names;
  Messages& messages;
  const Dialect& dialect;

  Arena arena;  // for variables and the typed tree; it runs no destructors
  TypeTable types;
  Scopes scopes;
  ShaderModes modes;
  ResourceLimits limits;
  DeclarationState declared;
  CodeState code;

  uint32_t variable_count = 0;
  std::vector<Variable*> globals;  // in the order of their declarations; built-in ones from their first use

  template <class T>
  T* make(T value = {}) {
    return new (arena.allocate<T>(1)) T(value);
  }
};

}  // namespace sheen::glsl
