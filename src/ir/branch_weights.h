// How likely each side of a branch is. An If has its weights as two literals after its control. A conditional exit has
// those of leaving and of staying, which hold whichever way its condition is put.
#pragma once

#include <optional>

#include "ir/control_flow.h"

namespace sheen {

struct BranchWeights {
  uint32_t if_true;
  uint32_t if_false;

  BranchWeights inverted() const { return {if_false, if_true}; }
  bool operator==(const BranchWeights&) const = default;
};

inline bool takes_weights(Op op) { return op == Op::If || is_conditional_exit(op); }

inline std::optional<BranchWeights> weights_of(const Inst& branch) {
  if (!takes_weights(branch.op) || branch.literals().size() < 2) return std::nullopt;
  const std::span<const uint32_t> stored = branch.literals().last(2);
  const BranchWeights weights{stored[0], stored[1]};
  return branch.op == Op::ExitUnless ? weights.inverted() : weights;
}

// Without weights, this does nothing.
inline void set_weights(Shader& shader, Id branch, std::optional<BranchWeights> weights) {
  if (!weights) return;
  const Inst& inst = shader[branch];
  const auto [first, second] = inst.op == Op::ExitUnless ? weights->inverted() : *weights;
  if (inst.op == Op::If) {
    shader.set_literals(branch, {inst.literal(0), first, second});
  } else {
    shader.set_literals(branch, {first, second});
  }
}

}  // namespace sheen
