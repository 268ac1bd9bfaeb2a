#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

// The body of CodeState::function, in the current scope, which holds its parameters.
Statement* check_body(Checker& checker, const syntax::Compound& body);

}  // namespace sheen::glsl
