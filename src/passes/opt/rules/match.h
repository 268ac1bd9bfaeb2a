#pragma once

#include "passes/opt/rewriter.h"
#include "passes/opt/rules/rule.h"

namespace sheen::rules {

inline constexpr uint32_t max_lanes = 4;

// Patterns see VectorTimesScalar as an FMul whose second operand stands for a vector.
inline Op viewed_op(const Inst& inst) { return inst.op == Op::VectorTimesScalar ? Op::FMul : inst.op; }

// What a literal of a rule means in a scalar type.
uint64_t literal_bits(const Shader& shader, Id scalar, double literal);

struct Binding {
  Id value;
  uint32_t spread = 0;  // how many lanes it stands for, which a scalar's type does not say
};

// The left side of a rule, found in the code.
struct Match {
  Id root;
  std::array<Binding, max_slots> bindings{};
  uint32_t saved = 0;  // instructions that die with the root, itself included
  Flags any_flags;     // that some matched instruction has
  bool all_relaxed = true;
};

// Fills in `match`, whose root is set. Conditions are not checked yet.
bool match_pattern(Rewriter& rewriter, const Rule& rule, Match& match);

}  // namespace sheen::rules
