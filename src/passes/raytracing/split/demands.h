// Which scalars of each value anything depends on.
#pragma once

#include "analysis/structure.h"
#include "passes/raytracing/words.h"

namespace sheen::rt {

class Demands {
 public:
  Demands(Shader& shader, Id function, const Structure& structure, WordLayout& layout);

  // What an instruction or a Block needs of one of its operands.
  Scalars of_operand(Id user, size_t index) const;
  // The same if only these scalars of the result are wanted.
  Scalars of_operand(Id user, size_t index, Scalars wanted) const;

 private:
  Scalars whole(Id value) const;
  Scalars through_shuffle(const Inst& shuffle, size_t index, Scalars wanted) const;

  const Shader& shader_;
  WordLayout& layout_;
  SideTable<Scalars> demands_;
  SideTable<std::vector<Id>> params_;  // by label
};

}  // namespace sheen::rt
