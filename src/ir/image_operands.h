// The optional operands of the ops that sample, read or write an image.
#pragma once

#include <bit>

#include "ir/grammar.h"
#include "ir/shader.h"

namespace sheen {

using ImageOperands = spv::ImageOperandsMask;

// How many of these an instruction has. Any other op has none.
inline size_t count_image_operands(const Shader& shader, const Inst& inst, ImageOperands wanted) {
  if (!traits(inst.op).all(Trait::Expensive | Trait::ConstantOperands) || inst.literals().empty()) return 0;
  if (!shader.contents(shader.type_of(inst.operand(0))).any(Content::Handle)) return 0;
  return std::popcount(inst.literal(0) & static_cast<uint32_t>(wanted));
}

inline bool has_image_operand(const Shader& shader, const Inst& inst, ImageOperands wanted) {
  return count_image_operands(shader, inst, wanted) != 0;
}

// Where an offset of any kind stands among the ids.
inline size_t place_of_offset(const Shader& shader, const Inst& inst) {
  return op_info(inst.op).leading_ids + count_image_operands(shader, inst, ImageOperands::Bias | ImageOperands::Lod) +
         2 * count_image_operands(shader, inst, ImageOperands::Grad);
}

}  // namespace sheen
