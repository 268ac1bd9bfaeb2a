#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// `type(arguments)`. The arguments are checked, and none is erroneous. An unsized array takes its size from them.
Expression* check_constructor(Checker& checker, Location location, const Type* type, std::span<Expression*> arguments);

}  // namespace sheen::glsl
