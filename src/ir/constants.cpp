#include "ir/constants.h"

#include <algorithm>

#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

Id scalar_constant(Shader& shader, Id type, uint64_t bits) {
  if (shader.op(type) == Op::TypeBool)
    return shader.intern((bits & 1) != 0 ? Op::ConstantTrue : Op::ConstantFalse, type);
  const uint32_t width = bit_width(shader, type);
  bits &= low_mask(width);
  if (width == 64)
    return shader.intern(Op::Constant, type, {}, {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)});
  // SPIR-V sign-extends a narrow signed integer to the whole word.
  if (is_signed(shader, type) && bits >> (width - 1) != 0) bits |= ~uint64_t{0} << width;
  return shader.intern(Op::Constant, type, {}, {static_cast<uint32_t>(bits)});
}

Id repeated(Shader& shader, Id type, Id element) {
  SmallVector<Id> elements;
  elements.resize(element_count(shader, type), element);
  return composite_constant(shader, type, elements);
}

}  // namespace

std::optional<uint64_t> splat_bits(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.op != Op::ConstantComposite || !is_vector(shader, inst.type)) return scalar_bits(shader, id);
  if (!std::ranges::all_of(inst.operands(), [&](Id lane) { return lane == inst.operand(0); })) return std::nullopt;
  return scalar_bits(shader, inst.operand(0));
}

Id constant_element(Shader& shader, Id composite, uint32_t index) {
  const Inst& inst = shader[composite];
  if (inst.op != Op::ConstantComposite && inst.op != Op::ConstantNull && inst.op != Op::Undef) return {};
  if (index >= element_count(shader, inst.type)) return {};
  if (inst.op == Op::ConstantComposite) return inst.operand(index);
  const Id type = element_type(shader, inst.type, index);
  return inst.op == Op::Undef ? undef(shader, type) : null_constant(shader, type);
}

Id constant_of(Shader& shader, Id type, uint64_t bits) {
  const Id scalar = scalar_constant(shader, scalar_type(shader, type), bits);
  return is_vector(shader, type) ? repeated(shader, type, scalar) : scalar;
}

Id bool_constant(Shader& shader, bool value) { return constant_of(shader, bool_type(shader), value ? 1 : 0); }

Id uint_constant(Shader& shader, uint32_t value) { return constant_of(shader, int_type(shader, 32, false), value); }

Id null_constant(Shader& shader, Id type) {
  if (is_scalar(shader, scalar_type(shader, type))) return constant_of(shader, type, 0);
  if (shader.op(type) == Op::TypeMatrix) return repeated(shader, type, constant_of(shader, shader[type].operand(0), 0));
  return shader.intern(Op::ConstantNull, type);
}

}  // namespace sheen
