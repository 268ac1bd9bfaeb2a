// Rough guesses of what code costs a GPU, which runs vectors lane by lane. They decide profit, never correctness.
#pragma once

#include "ir/shader.h"

namespace sheen {

// Moves between registers, which a driver makes vanish.
inline bool is_free(Op op) {
  return is_access_chain(op) || op == Op::CompositeExtract || op == Op::CompositeConstruct ||
         op == Op::CompositeInsert || op == Op::VectorShuffle || op == Op::Bitcast || op == Op::Image;
}

// The scalars in a value of this type, up to a few hundred. A handle or a logical pointer has none.
uint32_t scalars_in(const Shader& shader, Id type);

// In scalar additions.
uint32_t work_of(const Shader& shader, const Inst& inst);

}  // namespace sheen
