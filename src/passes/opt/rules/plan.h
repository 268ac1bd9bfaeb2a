#pragma once

#include "passes/opt/rules/term.h"
#include "support/small_vector.h"

namespace sheen::rules {

// The instructions that a replacement needs, with their types, Bitcasts and splats, so that it can be priced before it
// is built. Each function fails, with Term{}, where SPIR-V would not allow what it is asked for.
class Plan {
 public:
  explicit Plan(Shader& shader) : shader_(shader) {}

  // `element` and `lanes` are what the user of the result would like. It may get another signedness, or a scalar.
  Term apply(Op op, Id element, uint32_t lanes, std::span<Term> operands);
  // The same value as an existing id or a step, of exactly this type.
  Term fit(const Term& term, Id element, uint32_t lanes);

  size_t cost() const { return steps_.size(); }
  Id build(Builder& builder, const Term& result, Flags flags) const;

 private:
  struct Operand {
    Id id;
    uint8_t step;
  };
  struct Step {
    Op op;
    uint8_t arity;
    Id type;
    std::array<Operand, max_operands> operands;
  };

  Term apply_to_lanes(Op op, Id element, uint32_t wanted_lanes, std::span<Term> operands);
  Term apply_to_vectors(Op op, Id element, std::span<Term> operands);
  Term apply_to_whole(Op op, Id type, std::span<Term> operands);
  Term fit_constant(const Term& term, Id element, uint32_t lanes);
  Term add_step(Op op, Id element, uint32_t lanes, std::span<const Term> operands);
  Id matrix_result_type(Op op, std::span<const Term> operands);
  bool is_alike(Id element, Id other) const;
  bool allows_arithmetic(Id element) const;

  Shader& shader_;
  SmallVector<Step, 8> steps_;
};

}  // namespace sheen::rules
