#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// Emits every function that the entry point reaches, and returns the entry point's. That one first runs the
// initialisers of globals, apart from those for which has_static_initializer() holds.
Id emit_functions(Emitter& emitter);

// For an instruction that takes a function as an operand.
Id function_id(Emitter& emitter, const Function& function);

// For a built-in function that ends the invocation: no code after it runs.
void emit_terminator(Emitter& emitter, Op op, Ids operands);

// Whether a global's initialiser is a constant, which its declaration in the module should carry.
inline bool has_static_initializer(const Variable& global) {
  return global.initializer != nullptr && global.initializer->is_constant();
}

}  // namespace sheen::glsl
