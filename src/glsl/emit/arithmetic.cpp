// The operators; see operations.h.
#include "glsl/check/fold_operators.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/operations.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

Op componentwise_op(Operation operation, Base base) {
  const auto by_kind = [&](Op on_floats, Op on_signed, Op on_unsigned) {
    if (is_floating(base)) return on_floats;
    return is_signed_integer(base) ? on_signed : on_unsigned;
  };
  switch (operation) {
    case Operation::Negate: return by_kind(Op::FNegate, Op::SNegate, Op::SNegate);
    case Operation::Not: return Op::LogicalNot;
    case Operation::Complement: return Op::Not;
    case Operation::Add: return by_kind(Op::FAdd, Op::IAdd, Op::IAdd);
    case Operation::Subtract: return by_kind(Op::FSub, Op::ISub, Op::ISub);
    case Operation::Multiply: return by_kind(Op::FMul, Op::IMul, Op::IMul);
    case Operation::Divide: return by_kind(Op::FDiv, Op::SDiv, Op::UDiv);
    case Operation::Remainder: return by_kind(Op::FMod, Op::SMod, Op::UMod);
    case Operation::ShiftLeft: return Op::ShiftLeftLogical;
    case Operation::ShiftRight: return is_signed_integer(base) ? Op::ShiftRightArithmetic : Op::ShiftRightLogical;
    case Operation::BitAnd: return Op::BitwiseAnd;
    case Operation::BitOr: return Op::BitwiseOr;
    case Operation::BitXor: return Op::BitwiseXor;
    case Operation::Less: return by_kind(Op::FOrdLessThan, Op::SLessThan, Op::ULessThan);
    case Operation::LessEqual: return by_kind(Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual);
    case Operation::Greater: return by_kind(Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan);
    case Operation::GreaterEqual:
      return by_kind(Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual);
    case Operation::Equal:
      return base == Base::Bool ? Op::LogicalEqual : by_kind(Op::FOrdEqual, Op::IEqual, Op::IEqual);
    case Operation::NotEqual:
      return base == Base::Bool ? Op::LogicalNotEqual : by_kind(Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual);
    case Operation::And: return Op::LogicalAnd;
    case Operation::Or: return Op::LogicalOr;
    default: return Op::LogicalNotEqual;
  }
}

// The flags for instructions that only move an operation's data about.
Flags moving_flags(Flags flags) { return flags - float_flags; }

// A column, element or member. A scalar stands for each of them.
TypedValue part_of_value(Emitter& emitter, TypedValue whole, uint32_t index, Flags flags) {
  if (whole.type->is_scalar()) return whole;
  return {emit_extract(emitter, whole.id, {index}, moving_flags(flags)),
          whole.type->is_struct() ? whole.type->members()[index].type : indexed_type(whole.type)};
}

Id emit_equality(Emitter& emitter, Operation operation, TypedValue left, TypedValue right, Flags flags) {
  const Type* type = left.type;
  const Id result = ir_type(emitter, Base::Bool);
  const bool wants_all = operation == Operation::Equal;
  // Specialisation constants have no All and Any.
  if (type->is_scalar() || type->is_long_vector() || (type->is_vector() && !emitter.code.is_specializing)) {
    const Id lanes = emit_operation(emitter, componentwise_op(operation, type->base),
                                    ir_type(emitter, with_base(type, Base::Bool)), {left.id, right.id}, flags);
    return type->is_scalar() ? lanes : emit_operation(emitter, wants_all ? Op::All : Op::Any, result, {lanes}, flags);
  }
  Id verdict;
  for (uint32_t index = 0, count = element_count(emitter.shader, ir_type(emitter, type)); index < count; ++index) {
    const TypedValue first = part_of_value(emitter, left, index, {});
    const Id part = emit_equality(emitter, operation, first, part_of_value(emitter, right, index, {}), flags);
    verdict =
        verdict ? emit_operation(emitter, wants_all ? Op::LogicalAnd : Op::LogicalOr, result, {verdict, part}) : part;
  }
  return verdict;
}

// One operand is the reference, and the other a number of bytes.
Id emit_moved_reference(Emitter& emitter, Operation operation, TypedValue left, TypedValue right, Flags flags) {
  const Type* address = basic_type(Base::Uint64);
  const Id first = emit_conversion(emitter, left.id, left.type, address);
  const Id second = emit_conversion(emitter, right.id, right.type, address);
  const Id moved = emit_binary(emitter, operation, {first, address}, {second, address}, address, flags);
  return emit_conversion(emitter, moved, address, left.type->is_reference() ? left.type : right.type, flags);
}

}  // namespace

Id emit_unary(Emitter& emitter, Operation operation, TypedValue operand, Flags flags) {
  if (operation == Operation::None) return operand.id;
  const Id type = ir_type(emitter, operand.type);
  if (!operand.type->is_matrix())
    return emit_operation(emitter, componentwise_op(operation, operand.type->base), type, {operand.id}, flags);
  SmallVector<Id, 4> columns;
  for (uint32_t index = 0; index < operand.type->columns; ++index)
    columns.push_back(emit_unary(emitter, operation, part_of_value(emitter, operand, index, flags), flags));
  return emit_composite(emitter, type, columns, moving_flags(flags));
}

Id emit_binary(Emitter& emitter, Operation operation, TypedValue left, TypedValue right, const Type* result,
               Flags flags) {
  if (operation == Operation::Equal || operation == Operation::NotEqual)
    return emit_equality(emitter, operation, left, right, flags);
  if (result->is_reference()) return emit_moved_reference(emitter, operation, left, right, flags);
  const Id type = ir_type(emitter, result);
  if (is_matrix_product(operation, left.type, right.type)) {
    const Op op = left.type->is_vector()    ? Op::VectorTimesMatrix
                  : right.type->is_vector() ? Op::MatrixTimesVector
                                            : Op::MatrixTimesMatrix;
    return emit_operation(emitter, op, type, {left.id, right.id}, flags);
  }
  if (operation == Operation::Divide && left.type->is_matrix() && right.type->is_scalar()) {
    const TypedValue one{emit_filled(emitter, right.type, Component::of_real(1)), right.type};
    right.id = emit_binary(emitter, operation, one, right, right.type, flags);
    operation = Operation::Multiply;
  }
  if (operation == Operation::Multiply && left.type->is_scalar() != right.type->is_scalar() &&
      (is_floating(result->base) || result->is_cooperative_matrix())) {
    if (left.type->is_scalar()) std::swap(left, right);
    return emit_operation(
        emitter, result->is_vector() || result->is_long_vector() ? Op::VectorTimesScalar : Op::MatrixTimesScalar, type,
        {left.id, right.id}, flags);
  }
  if (result->is_matrix()) {
    SmallVector<Id, 4> columns;
    for (uint32_t index = 0; index < result->columns; ++index) {
      const TypedValue first = part_of_value(emitter, left, index, flags);
      const TypedValue second = part_of_value(emitter, right, index, flags);
      columns.push_back(emit_binary(emitter, operation, first, second, indexed_type(result), flags));
    }
    return emit_composite(emitter, type, columns, moving_flags(flags));
  }
  const Id first = emit_splat(emitter, left.id, result, moving_flags(flags));
  const Id second = emit_splat(emitter, right.id, result, moving_flags(flags));
  return emit_operation(emitter, componentwise_op(operation, left.type->base), type, {first, second}, flags);
}

}  // namespace sheen::glsl
