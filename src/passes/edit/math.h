// Building formulas, for the lowerings.
#pragma once

#include <functional>

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {

// Operands come in braces, which C++ evaluates in order, so every compiler gives the same code.
class Math : public Builder {
 public:
  using Builder::Builder;

  Flags flags;  // those that concern floats go on all float arithmetic

  // Keeps later passes from regrouping what is built from here on.
  void require_exact_steps();

  // The result has the type of the first operand, unless the op is a comparison, a Select or a Dot.
  Id operator()(Op op, Ids operands);
  Id typed(Op op, Id type, Ids operands);

  Id type_of(Id value) const { return shader().type_of(value); }
  Id word_type() const { return int_type(shader(), 32, false); }
  Id word(uint32_t value) const { return uint_constant(shader(), value); }
  // Constants of the type of another value.
  Id integer(Id like, uint64_t bits) const { return constant_of(shader(), type_of(like), bits); }
  Id real(Id like, double value) const;

  // These give the value itself if it has the type already.
  Id bitcast(Id type, Id value);
  Id resize(Id type, Id value, bool with_sign);

  // A sum and a product of scalar integers, without the instructions that constants make needless. None counts as 0.
  Id plus(Id first, Id second);
  Id times(Id value, Id factor);

  // It looks through constructs and constants. A scalar is its own every element.
  Id element(Id composite, uint32_t index);
  // A scalar type takes one element, and gives it back.
  Id construct(Id type, Ids elements);
  Id splat(Id type, Id scalar);
  // Select with one condition for all components.
  Id choose(Id condition, Id if_true, Id if_false);
  // A composite or scalar whose elements are `make(index)`.
  template <class Function>
  Id tabulate(Id type, Function make) {
    SmallVector<Id> elements;
    const uint32_t count = is_scalar(shader(), type) ? 1 : element_count(shader(), type);
    for (uint32_t index = 0; index < count; ++index) elements.push_back(make(index));
    return construct(type, elements);
  }
  // An op whose first operand is a scope, which is left out here.
  Id in_subgroup(Op op, Id type, Ids operands);
  // The two results of an op such as UMulExtended on scalars.
  std::pair<Id, Id> both(Op op, Id first, Id second);
};

// Whether Math::element takes this composite apart without an instruction.
bool has_known_elements(const Shader& shader, Id composite);

// The same instruction once for each component of its vector result, or of each of its two.
Id lane_by_lane(Math& math, const Inst& inst);

// Replaces each instruction for which `rewrite` builds a value, and goes on with what it built. It skips Pinned ones.
bool rewrite_instructions(Shader& shader, Id function, const std::function<Id(Math&, const Inst&)>& rewrite);

}  // namespace sheen
