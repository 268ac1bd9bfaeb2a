#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// Emits every function that the entry point reaches, and returns the entry point's. That one first runs the
// initialisers of globals, apart from those for which has_static_initializer() holds.
Id emit_functions(Emitter& emitter);

// Once the module is whole: gives a function a copy for each format of image that it is passed.
void match_image_formats(Emitter& emitter);

// The IR function of one that the entry point reaches. It is valid while emit_functions() runs, and afterwards.
Id function_id(Emitter& emitter, const Function& function);

// For a built-in function that ends the invocation: no code after it runs.
void emit_terminator(Emitter& emitter, Op op, Ids operands);

// A call of the shader's own function, with the copying in and out of its arguments.
Id emit_call(Emitter& emitter, const Expression& call);

// Whether a global's initialiser is a constant, which its declaration in the module should carry.
inline bool has_static_initializer(const Variable& global) {
  const Expression* initializer = global.initializer;
  return initializer != nullptr && !global.type->is_reference() &&
         (initializer->is_constant() || initializer->kind == ExpressionKind::Zero);
}

}  // namespace sheen::glsl
