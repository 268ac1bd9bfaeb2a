// HLSL front ends give a pointer, or what comes through it, the type that the source declares: without the storage
// class, the layout or the image format of the variable that it comes from (docs/reference/optimisation.md).
#pragma once

#include "ir/shader.h"

namespace sheen {

// Whether two types of pointer or image differ, and only in that way.
bool is_stale_type(const Shader& shader, Id claimed, Id actual);

// A global variable moves behind its new type. Its users stay as they are.
void retype_variable(Shader& shader, Id variable, Id held);

// Makes an instruction agree with its operands, if that is all that is wrong with it. It need not have been checked.
// Returns whether that changed the type of a variable, whose earlier users are then stale.
bool follow_operand_types(Shader& shader, Id id);
// The same for all the instructions and Params of a function, whose parameters have their true types.
void follow_types_in(Shader& shader, Id function);

}  // namespace sheen
