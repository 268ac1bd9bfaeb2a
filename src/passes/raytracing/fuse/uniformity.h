#pragma once

#include "ir/shader.h"

namespace sheen::rt {

// A driver runs together only invocations of one shader with one record, which makes many indices uniform. In a fused
// shader an index is uniform only if it comes from constants, memory that never changes and counters of loops. This
// marks the other indices of descriptors. With `regroups`, invocations that return from different calls, or from one
// call in different iterations, may go on together.
void mark_non_uniform(Shader& shader, Id function, bool regroups);

}  // namespace sheen::rt
