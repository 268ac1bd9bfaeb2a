#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// Emits every function that the entry point reaches, and returns the entry point's. That one first runs the
// initialisers of globals, apart from those for which has_static_initializer() holds.
Id emit_functions(Emitter& emitter);

// Whether a global's initialiser is a constant, which its declaration in the module should carry.
inline bool has_static_initializer(const Variable& global) {
  return global.initializer != nullptr && global.initializer->is_constant();
}

}  // namespace sheen::glsl
