// Precision qualifiers flow up from operands to their operation, and down to operands that have none.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

// Whether values of this type have a precision: 32-bit integers and floats, and their vectors, matrices and arrays.
bool has_precision(const Type* type);

// Gives a precision to an expression that has none, such as a literal or a sum of literals, and to its operands.
void push_precision(Expression& expression, Precision precision);

// For a new operator or constructor: it takes the highest precision of its operands, and passes that to the others.
void settle_precision(Expression& expression);

}  // namespace sheen::glsl
