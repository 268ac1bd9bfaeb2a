// Conversions between component types; see expressions.h.
#include "glsl/check/conversions.h"

#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/operations.h"
#include "ir/types.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

Base integer_base(uint32_t width, bool with_sign) {
  const Base base = width == 8 ? Base::Int8 : width == 16 ? Base::Int16 : width == 32 ? Base::Int : Base::Int64;
  return with_sign ? base : static_cast<Base>(static_cast<int>(base) + 1);
}

const Type* with_other_base(Emitter& emitter, const Type* type, Base base) {
  if (type->is_numeric()) return with_base(type, base);
  return emitter.checker.types.cooperative_matrix(type->kind, base, *type->matrix);
}

Id emit_integer_conversion(Emitter& emitter, Id value, const Type* from, const Type* to, Flags flags) {
  const Id type = ir_type(emitter, to);
  const uint32_t from_width = bit_width(from->base);
  const uint32_t to_width = bit_width(to->base);
  const bool is_specializing = emitter.code.is_specializing;
  if (from_width == to_width) {
    // Specialisation constants have no Bitcast.
    if (is_specializing) return emit_operation(emitter, Op::IAdd, type, {value, emit_filled(emitter, to, {})});
    return emit_operation(emitter, Op::Bitcast, type, {value}, flags);
  }
  // Nor had they UConvert before SPIR-V 1.4.
  const bool has_unsigned_op = !is_specializing || emitter.shader.version >= spirv_version(1, 4);
  const bool adds_zeros = from_width < to_width && is_unsigned_integer(from->base);
  if (is_unsigned_integer(to->base) && has_unsigned_op && (adds_zeros || from_width > to_width))
    return emit_operation(emitter, Op::UConvert, type, {value}, flags);
  if (!adds_zeros) return emit_operation(emitter, Op::SConvert, type, {value}, flags);
  if (!has_unsigned_op) {
    const Id extended = emit_operation(emitter, Op::SConvert, type, {value});
    return emit_operation(emitter, Op::BitwiseAnd, type, {extended, emit_filled(emitter, to, {low_mask(from_width)})});
  }
  // UConvert gives only unsigned types.
  const Type* wide = with_other_base(emitter, to, integer_base(to_width, false));
  return emit_conversion(emitter, emit_conversion(emitter, value, from, wide, flags), wide, to, flags);
}

Op reference_conversion(const Type* from, const Type* to) {
  if (from->is_scalar()) return Op::ConvertUToPtr;
  return to->is_scalar() ? Op::ConvertPtrToU : Op::Bitcast;
}

// A type that is only stored can do nothing but change its width, and the smallest floats cannot be compared.
bool needs_32_bit_step(const Checker& checker, const Type* from, const Type* to) {
  if (bit_width(from->base) >= 32 && from->base != Base::Bool && bit_width(to->base) >= 32) return false;
  const bool has_same_kind =
      from->base != Base::Bool && to->base != Base::Bool && is_floating(from->base) == is_floating(to->base);
  if (has_same_kind && bit_width(from->base) != bit_width(to->base)) {
    const bool needs_bitcast =
        is_unsigned_integer(from->base) && is_signed_integer(to->base) && bit_width(from->base) < bit_width(to->base);
    return needs_bitcast && is_storage_only(checker, to->base);
  }
  if (from->is_cooperative_matrix()) return false;
  return is_storage_only(checker, from->base) || is_storage_only(checker, to->base) ||
         (from->base > Base::Double && to->base == Base::Bool) || (from->base == Base::Bool && to->base > Base::Double);
}

}  // namespace

Id emit_conversion(Emitter& emitter, Id value, const Type* from, const Type* to, Flags flags) {
  if (from == to) return value;
  const Id type = ir_type(emitter, to);
  if (from->is_reference() || to->is_reference())
    return emit_operation(emitter, reference_conversion(from, to), type, {value}, flags);
  if (from->is_cooperative_matrix() && from->matrix->use != to->matrix->use) {
    require_capability(emitter, spv::Capability::CooperativeMatrixConversionsNV);
    // Bitcast cannot change the use as it goes, though the other conversions can.
    if (from->base == to->base) return emit_operation(emitter, Op::CooperativeMatrixConvertNV, type, {value}, flags);
    if (is_integer(from->base) && is_integer(to->base) && bit_width(from->base) == bit_width(to->base)) {
      const Type* step = with_other_base(emitter, from, to->base);
      return emit_conversion(emitter, emit_conversion(emitter, value, from, step, flags), step, to, flags);
    }
  }
  if (from->is_matrix()) {
    SmallVector<Id, 4> columns;
    for (uint32_t index = 0; index < from->columns; ++index) {
      const Id column = emit_extract(emitter, value, {index}, flags);
      columns.push_back(emit_conversion(emitter, column, indexed_type(from), indexed_type(to), flags));
    }
    return emit_composite(emitter, type, columns, flags);
  }
  if (needs_32_bit_step(emitter.checker, from, to)) {
    const Type* step = with_other_base(emitter, from, widened(bit_width(from->base) < 32 ? from->base : to->base));
    return emit_conversion(emitter, emit_conversion(emitter, value, from, step, flags), step, to, flags);
  }
  if (to->base == Base::Bool) {
    return emit_operation(emitter, is_floating(from->base) ? Op::FUnordNotEqual : Op::INotEqual, type,
                          {value, emit_filled(emitter, from, {})}, flags);
  }
  if (from->base == Base::Bool) {
    const Id one = emit_filled(emitter, to, converted(Component::of_bool(true), Base::Bool, to->base));
    return emit_operation(emitter, Op::Select, type, {value, one, emit_filled(emitter, to, {})}, flags);
  }
  if (is_integer(from->base) && is_integer(to->base)) return emit_integer_conversion(emitter, value, from, to, flags);
  Op op = Op::FConvert;
  if (is_integer(from->base)) op = is_signed_integer(from->base) ? Op::ConvertSToF : Op::ConvertUToF;
  if (is_integer(to->base)) op = is_signed_integer(to->base) ? Op::ConvertFToS : Op::ConvertFToU;
  return emit_operation(emitter, op, type, {value}, flags);
}

}  // namespace sheen::glsl
