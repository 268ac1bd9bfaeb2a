#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

// A constructor, or a call of the shader's own function or of a built-in one.
Expression* check_call(Checker& checker, const syntax::Call& call);

}  // namespace sheen::glsl
