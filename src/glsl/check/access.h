// What may be read and what may be written.
#pragma once

#include <string_view>

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Reports it unless the expression can be assigned to. `action` completes "cannot ...": "assign to", "increment".
bool check_writable(Checker& checker, const Expression& target, std::string_view action);
// Reports a read of something `writeonly`.
// Shaders rely on glslang asking this neither of the arguments of a call nor of the target of `+=`.
bool check_readable(Checker& checker, const Expression& value);

// Whether `readonly` forbids writing it. As in glslang, it does not hold behind a buffer reference, where real shaders
// write regardless, nor for a variable that is a reference.
bool is_read_only(const Expression& target);

}  // namespace sheen::glsl
