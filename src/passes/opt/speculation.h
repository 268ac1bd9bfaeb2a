// What may run where the program would not have run it, and at what price.
#pragma once

#include "analysis/memory.h"

namespace sheen {

// A branch costs a GPU about as much as this many additions.
inline constexpr uint32_t most_speculated = 8;

// Moves between registers, which a driver makes vanish.
inline bool is_free(Op op) {
  return is_access_chain(op) || op == Op::CompositeExtract || op == Op::CompositeConstruct ||
         op == Op::CompositeInsert || op == Op::VectorShuffle || op == Op::Bitcast || op == Op::Image;
}

bool is_harmless(const Shader& shader, MemoryModel& memory, const Inst& inst);

// Overflow where the program promised none is undefined behaviour, so the promise stays behind.
inline void speculate(Shader& shader, Id id, Id position) {
  shader[id].flags -= wrap_flags;
  shader.move_before(position, id, id);
}

// Whether an arm of `branch` may run unconditionally up to the instruction `end`.
bool can_speculate_arm(const Shader& shader, MemoryModel& memory, Id branch, Id arm, Id end);
// Moves that part of the arm before the branch.
void speculate_arm(Shader& shader, Id branch, Id arm, Id end);

}  // namespace sheen
