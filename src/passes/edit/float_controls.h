// Resolves what a module says about floats into the flags of its instructions (docs/reference/optimisation.md).
#pragma once

#include "ir/shader.h"

namespace sheen {

// The freedoms that an FPFastMathMode mask withholds, and back.
Flags flags_of_fast_math_mode(uint32_t mask);
uint32_t fast_math_mode_of(Flags flags);

// Applies the execution modes, Invariant outputs and, if the shader `tests_special_floats`, its isnan and isinf guards.
void resolve_float_controls(Shader& shader, bool tests_special_floats);
// The same, for a caller that has not looked for those guards.
void resolve_float_controls(Shader& shader);

// Withholds every freedom from every float instruction.
void require_exact_floats(Shader& shader);

}  // namespace sheen
