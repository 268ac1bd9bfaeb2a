// The parts of a value: members, swizzles, elements, and the length. An erroneous operand gives an Error silently.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// `base.name`
Expression* check_field(Checker& checker, Location location, Expression* base, Name name);
Expression* select_member(Checker& checker, Location location, Expression* base, uint32_t member);
Expression* check_index(Checker& checker, Location location, Expression* base, Expression* index);
// A length that is known only at run time has the type `result`, and any other is an int.
Expression* check_length(Checker& checker, Location location, Expression* base, Base result);

}  // namespace sheen::glsl
