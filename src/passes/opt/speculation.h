// What may run where the program would not have run it, and at what price.
#pragma once

#include "analysis/cost.h"
#include "analysis/divergence.h"
#include "analysis/memory.h"

namespace sheen {

// A branch costs a GPU about as much as this many additions.
inline constexpr uint32_t most_speculated = 8;

bool is_harmless(const Shader& shader, MemoryModel& memory, const Inst& inst);

// A guess at whether most subgroups run an arm. A setting may keep them all out, but an arm that depends on each
// invocation's data, as after a bounds check, runs as soon as one of them takes it.
bool is_usually_entered(const Shader& shader, UniformityGuess& uniformity, Id arm);

// Overflow where the program promised none is undefined behaviour, so the promise stays behind.
inline void speculate(Shader& shader, Id id, Id position) {
  shader[id].flags -= wrap_flags;
  shader.move_before(position, id, id);
}

// Whether an arm of `branch` may run unconditionally up to the instruction `end`.
bool can_speculate_arm(const Shader& shader, MemoryModel& memory, Id branch, Id arm, Id end);
// The work in that part of the arm.
uint32_t work_in_arm(const Shader& shader, Id arm, Id end);
// Whether being rid of `branch` is worth doing this much work on every path.
bool is_worth_flattening(const Shader& shader, UniformityGuess& uniformity, Id branch, uint32_t work);
// Moves that part of the arm before the branch.
void speculate_arm(Shader& shader, Id branch, Id arm, Id end);

}  // namespace sheen
