// The variables and parameters of the function that is being emitted.
#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// A nameless variable at the top of the function.
Id make_local(Emitter& emitter, Id type, Precision precision = Precision::None);

// Gives a variable its memory, name and decorations.
Id declare_local(Emitter& emitter, const Variable& variable);

// What goes in a function's signature. Inputs are passed by value; outputs and opaque objects by a pointer.
bool is_passed_by_pointer(const Variable& parameter);
Id parameter_type(Emitter& emitter, const Variable& parameter);

// Whether Emitter::variables holds the parameter's value: the function does not change it, and needs no address of it.
bool is_held_as_value(const Variable& variable);
// Makes the Param stand for the parameter, after copying it to a variable if it needs one.
void declare_parameter(Emitter& emitter, const Variable& parameter, Id param);

inline Flags precision_flags(Precision precision) { return is_relaxed(precision) ? Flag::RelaxedPrecision : Flags{}; }

}  // namespace sheen::glsl
