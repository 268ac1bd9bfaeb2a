// Constants whose value is known now. Specialisation constants are not: passes treat them as any other unknown value.
//
// Scalars are Constant, ConstantTrue or ConstantFalse, and vectors and matrices ConstantComposite, never ConstantNull.
// Lanes of a composite may be Undef.
#pragma once

#include <optional>

#include "ir/shader.h"
#include "support/bits.h"

namespace sheen {

inline bool is_known_constant(const Shader& shader, Id id) {
  const Op op = shader.op(id);
  return op == Op::Constant || op == Op::ConstantComposite || op == Op::ConstantTrue || op == Op::ConstantFalse ||
         op == Op::ConstantNull;
}
inline bool is_undef(const Shader& shader, Id id) { return shader.op(id) == Op::Undef; }

// The bits of a known scalar, zero-extended; 0 or 1 for a boolean.
inline std::optional<uint64_t> scalar_bits(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.op == Op::ConstantTrue || inst.op == Op::ConstantFalse) return inst.op == Op::ConstantTrue ? 1 : 0;
  if (inst.op != Op::Constant) return std::nullopt;
  if (inst.literals().size() > 1) return inst.literal(0) | uint64_t{inst.literal(1)} << 32;
  return inst.literal(0) & low_mask(shader[inst.type].literal(0));
}
// The same for a scalar, or for a vector whose lanes are all equal.
std::optional<uint64_t> splat_bits(const Shader& shader, Id id);
// A known integer from 0 to 2^31 - 1, whatever its type. Indices are signed, so no other value is ever in bounds.
inline std::optional<uint32_t> constant_index(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.op != Op::Constant || shader.op(inst.type) != Op::TypeInt) return std::nullopt;
  if (inst.literal(0) >> 31 != 0 || (inst.literals().size() > 1 && inst.literal(1) != 0)) return std::nullopt;
  return inst.literal(0);
}
// An element of a known composite or of an Undef; none for any other value or an index out of bounds.
Id constant_element(Shader& shader, Id composite, uint32_t index);

// A scalar, or a vector with this value in each lane. Bits beyond the type's width are dropped.
Id constant_of(Shader& shader, Id type, uint64_t bits);
Id bool_constant(Shader& shader, bool value);
Id uint_constant(Shader& shader, uint32_t value);
Id null_constant(Shader& shader, Id type);
inline Id composite_constant(Shader& shader, Id type, Ids elements) {
  return shader.intern(Op::ConstantComposite, type, elements);
}
inline Id undef(Shader& shader, Id type) { return shader.intern(Op::Undef, type); }

}  // namespace sheen
