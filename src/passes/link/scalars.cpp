#include "passes/link/scalars.h"

#include <algorithm>

namespace sheen::linking {
namespace {

constexpr uint32_t most_scalars = 1024;  // devices pass on about 128
constexpr uint32_t most_type_depth = 16;
constexpr int most_moves = 64;

}  // namespace

ScalarNumbers::ScalarNumbers(const Shader& shader) : shader_(shader) {
  for (const Id id : shader.globals) {
    if (shader[id].has(Trait::Type)) sizes_[id] = measure(id);
  }
}

ScalarNumbers::Size ScalarNumbers::measure(Id type) const {
  if (is_scalar(shader_, type)) return {1, 0};
  if (lane_count(shader_, type) > 4) return {};
  Size size;
  for (uint32_t index = 0; index < element_count(shader_, type); ++index) {
    const Size part = sizes_.get(element_type(shader_, type, index));
    size = {size.count + part.count, std::max(size.depth, part.depth + 1)};
    if (part.count == 0 || size.count > most_scalars || size.depth > most_type_depth) return {};
  }
  return size;
}

uint32_t ScalarNumbers::first(Id type, Words path) const {
  uint32_t scalar = 0;
  for (const uint32_t index : path) {
    for (uint32_t before = 0; before < index; ++before) scalar += count(element_type(shader_, type, before));
    type = element_type(shader_, type, index);
  }
  return scalar;
}

Origin ScalarNumbers::among(Ids parts, uint32_t scalar) const {
  for (const Id part : parts) {
    const uint32_t size = count(shader_.type_of(part));
    if (size == 0) break;
    if (scalar < size) return {part, scalar};
    scalar -= size;
  }
  return {};
}

Origin ScalarNumbers::step_back(Origin origin) const {
  const Inst& inst = shader_[origin.value];
  if (inst.flags.any(Flag::Pinned)) return {};
  switch (inst.op) {
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
    case Op::CompositeConstruct: return among(inst.operands(), origin.scalar);
    case Op::VectorShuffle: return among(inst.operands(), inst.literal(origin.scalar));
    case Op::CompositeExtract: {
      const Id whole = shader_.type_of(inst.operand(0));
      return count(whole) == 0 ? Origin{} : Origin{inst.operand(0), first(whole, inst.literals()) + origin.scalar};
    }
    case Op::CompositeInsert: {
      const Origin inserted = among({inst.operand(0)}, origin.scalar - first(inst.type, inst.literals()));
      return inserted.value ? inserted : Origin{inst.operand(1), origin.scalar};
    }
    default: return {};
  }
}

Origin ScalarNumbers::trace(Origin origin) const {
  for (int move = 0; move < most_moves; ++move) {
    const Origin earlier = step_back(origin);
    if (!earlier.value) break;
    origin = earlier;
  }
  return origin;
}

}  // namespace sheen::linking
