// What may be read and what may be written.
#pragma once

#include <string_view>

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Reports it unless the expression can be assigned to. `action` completes "cannot ...": "assign to", "increment".
bool check_writable(Checker& checker, const Expression& target, std::string_view action);
// Reports a read of something `writeonly`.
bool check_readable(Checker& checker, const Expression& value);

}  // namespace sheen::glsl
