// [[unroll]] and the like. An attribute that does not apply gets a warning.
#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

// These give SPIR-V's control mask, and for a loop its parameters.
std::span<const uint32_t> check_selection_attributes(Checker& checker, syntax::Attributes attributes);
std::span<const uint32_t> check_loop_attributes(Checker& checker, syntax::Attributes attributes);

// Sets the function's control, or an execution mode.
void check_function_attributes(Checker& checker, syntax::Attributes attributes, Function& function);

}  // namespace sheen::glsl
