// Arithmetic on buffer references, from GL_EXT_buffer_reference2. It counts in blocks, as C's pointers do.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Whether `reference OPERATION count` moves the reference.
bool is_reference_offset(Operation operation, const Type* count);

// The bytes that `count` blocks take, as a uint64_t.
Expression* check_reference_offset(Checker& checker, Location location, const Type* reference, Expression* count);

// A reference plus or minus a count, or the difference of two. Null, with no message, for anything else.
Expression* check_reference_arithmetic(Checker& checker, Location location, Operation operation, Expression* left,
                                       Expression* right);

}  // namespace sheen::glsl
