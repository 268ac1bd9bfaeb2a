// The functions that a shader declares.
#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

// A prototype or a definition.
void check_function(Checker& checker, const syntax::Function& syntax);

// "float shade(vec3, out float)", for messages.
std::string prototype_of(const Checker& checker, const Function& function);

// After the last declaration: reports a missing `main`, missing definitions and recursion, and spreads `precise`.
void finish_functions(Checker& checker);

}  // namespace sheen::glsl
