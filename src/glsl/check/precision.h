// Precision qualifiers flow up from operands to their operation, and down to operands that have none.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

// Whether values of this type have a precision: 32-bit integers and floats, and their vectors and matrices.
bool has_precision(const Type* type);

// Gives a precision to an expression that has none, such as a literal or a sum of literals, and to its operands.
void push_precision(Expression& expression, Precision precision);

}  // namespace sheen::glsl
