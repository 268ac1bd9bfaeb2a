#pragma once

#include "ir/shader.h"

namespace sheen {

// The scope of a loop whose exits SPIR-V can write as `continue`, if there is one: the last Continue scope directly in
// the body, provided that what follows it can only run to the back edge or break just before it.
Id continue_scope_of(const Shader& shader, Id loop);

// Where a loop's body ends as `i += 1` does with `i` in a local variable: the load of `i`. Otherwise none.
Id counter_step_of(const Shader& shader, Id loop);

// Whether the body's terminator starts another iteration.
bool loop_repeats(const Shader& shader, Id loop);

}  // namespace sheen
