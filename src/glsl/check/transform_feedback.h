// The offsets and strides of outputs that transform feedback captures.
#pragma once

#include "glsl/check/checker.h"

namespace sheen::glsl {

// Gives the members of a block their offsets, and reports outputs that overlap or are misaligned.
void add_to_transform_feedback(Checker& checker, Variable& output);
void set_feedback_stride(Checker& checker, uint32_t buffer, uint32_t stride, Location location);
// Gives each buffer its stride.
void finish_transform_feedback(Checker& checker);

}  // namespace sheen::glsl
