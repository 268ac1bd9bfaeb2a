#include "analysis/cost.h"

#include <algorithm>

#include "ir/types.h"

namespace sheen {

uint32_t scalars_in(const Shader& shader, Id type) {
  constexpr uint32_t most_elements = 64;
  constexpr uint32_t typical_element = 4;
  if (is_scalar(shader, scalar_type(shader, type))) return lane_count(shader, type);
  if (shader.op(type) == Op::TypeMatrix)
    return element_count(shader, type) * lane_count(shader, element_type(shader, type, 0));
  if (is_aggregate(shader, type)) return typical_element * std::clamp(element_count(shader, type), 1U, most_elements);
  return shader.contents(type).any(Content::Handle | Content::LogicalPointer) ? 0 : typical_element;
}

uint32_t work_of(const Shader& shader, const Inst& inst) {
  constexpr uint32_t expensive = 4;
  constexpr uint32_t texture_read = 32;
  if (is_free(inst.op) || !inst.type) return 0;
  if (in_family(inst.op, Family::Sampling | Family::Gather | Family::Fetch)) return texture_read;
  uint32_t scalars = scalars_in(shader, inst.type);
  if (inst.op == Op::Load) {
    const Mode mode = mode_of(shader, pointer_of(inst));
    const bool is_at_hand = mode == Mode::Uniform || mode == Mode::PushConstant || mode == Mode::Input;
    return is_at_hand ? scalars : expensive * scalars;
  }
  if (in_family(inst.op, Family::Geometry | Family::MatrixProduct))
    scalars = std::max(scalars, scalars_in(shader, shader.type_of(inst.operand(0))));
  return inst.has(Trait::Expensive) ? expensive * scalars : scalars;
}

}  // namespace sheen
