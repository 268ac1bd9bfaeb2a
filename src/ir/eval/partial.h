// Evaluation where only some operands may be known, as in a specialisation constant's operation.
#pragma once

#include "ir/shader.h"

namespace sheen {

// Whether each is a known constant or Undef.
bool are_known(const Shader& shader, Ids values);

// The constant, or the operand, that such an instruction would give. None if that cannot be told.
Id evaluate_partly(Shader& shader, Op op, Id type, Ids operands, Words literals, Flags flags);

}  // namespace sheen
