// The values of expressions. A value always has the layout-free IR type of its GLSL type.
#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// Evaluates it at the builder's position. A constant expression, with specialisation constants or without, gives a
// global and needs no position. Gives no id for void.
Id emit_value(Emitter& emitter, const Expression& expression);

// For an expression whose value is dropped.
void emit_effects(Emitter& emitter, const Expression& expression);

Id emit_constant(Emitter& emitter, const Type* type, Components values);

// Between scalars, vectors or matrices of one shape, as a constructor converts. Does nothing if the types are equal.
Id emit_conversion(Emitter& emitter, Id value, const Type* from, const Type* to, Flags flags = {});

// A scalar repeated to fill a vector; any other value itself.
Id emit_splat(Emitter& emitter, Id value, uint32_t lanes, Flags flags = {});
// The same for any kind of vector of this shape, whatever its components are.
Id emit_splat(Emitter& emitter, Id value, const Type* shape, Flags flags = {});

// RelaxedPrecision, NonUniform, and NoContraction for floats, as the instruction that computes this expression should
// have them.
Flags flags_of(const Expression& expression);

// Whether nonuniformEXT applies to the value, or to the choice of the resource that it names or comes from.
inline bool is_nonuniform(const Expression& expression) { return expression.is_nonuniform; }

}  // namespace sheen::glsl
