// The operators on constants. Floats are computed in double precision, whatever their type.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

// The operands are Constants whose types suit the operation. `result` has room for the components of the result.
void fold_unary(Operation operation, const Expression& operand, Component* result);
void fold_binary(Operation operation, const Expression& left, const Expression& right, const Type* type,
                 Component* result);
// Whether it divides by zero, other than to spell an infinity or a NaN, or shifts by the width or more.
bool is_undefined(Operation operation, const Expression& left, const Expression& right);

// Whether `*` on these types is a product of linear algebra, and not one of components.
inline bool is_matrix_product(Operation operation, const Type* left, const Type* right) {
  return operation == Operation::Multiply && (left->is_matrix() || right->is_matrix()) && !left->is_scalar() &&
         !right->is_scalar();
}

}  // namespace sheen::glsl
