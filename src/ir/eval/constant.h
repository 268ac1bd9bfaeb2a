// The evaluator, applied to the constants of a shader.
#pragma once

#include "ir/eval/evaluate.h"
#include "ir/shader.h"

namespace sheen {

// Nothing for a type that the evaluator does not handle.
std::optional<Shape> shape_of(const Shader& shader, Id type);
// Nothing unless it is a known scalar, vector or matrix. Undef counts as zero.
std::optional<Value> constant_value(const Shader& shader, Id constant);
Id make_constant(Shader& shader, Id type, const Value& value);

// The constant that such an instruction would give. None if the op is not arithmetic, an operand is not known, the
// result is undefined, or the float flags leave the result to the device.
Id evaluate_constant(Shader& shader, Op op, Id type, Ids constant_operands, Flags flags);

// Evaluation where only some operands may be known, as in a specialisation constant's operation.

// Whether each is a known constant or Undef.
bool are_known(const Shader& shader, Ids values);

// The constant, or the operand, that such an instruction would give. None if that cannot be told.
Id evaluate_partly(Shader& shader, Op op, Id type, Ids operands, Words literals, Flags flags);

}  // namespace sheen
