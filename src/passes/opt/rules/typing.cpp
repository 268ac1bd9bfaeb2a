#include "passes/opt/rules/typing.h"

#include <algorithm>
#include <span>

namespace sheen::rules {

Typing typing_of(Op op) {
  if (is_comparison(op) || in_family(op, Family::FloatTest)) return Typing::Compare;
  if (in_family(op, Family::Conversion)) return Typing::Convert;
  if (in_family(op, Family::BitField)) return Typing::Field;
  if (in_family(op, Family::MatrixProduct)) return Typing::Matrix;
  switch (op) {
    case Op::Select: return Typing::Select;
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
    case Op::Ldexp: return Typing::Shift;
    case Op::CompositeConstruct:  // only as a Splat
    case Op::Undef: return Typing::Uniform;
    case Op::Dot:
    case Op::Length:
    case Op::Distance:
    case Op::Any:
    case Op::All: return Typing::Reduce;
    case Op::Normalize:
    case Op::Cross:
    case Op::Reflect:
    case Op::FaceForward: return Typing::Vector;
    case Op::Transpose:
    case Op::MatrixInverse:
    case Op::Determinant:
    case Op::MatrixTimesScalar: return Typing::Matrix;
    default: return has_trait(op, Trait::Componentwise) ? Typing::Uniform : Typing::Recast;
  }
}

bool takes_any_signedness(Op op) {
  if (in_family(op, Family::IntegerComparison)) return true;
  if (op == Op::ConvertSToF || op == Op::ConvertUToF || op == Op::UConvert) return true;
  return op != Op::ConvertFToS && gives_any_signedness(op);
}

bool gives_any_signedness(Op op) {
  using enum Op;
  static constexpr Op arithmetic[] = {SNegate, IAdd, ISub, IMul, SDiv, SRem, SMod, SConvert, ConvertFToS};
  static constexpr Op bitwise[] = {
      ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic, BitwiseOr, BitwiseXor, BitwiseAnd, Not, BitCount};
  static constexpr Op std450[] = {SAbs, SSign, UMin, UMax, UClamp, SMin, SMax, SClamp, FindILsb, FindSMsb, FindUMsb};
  const auto is_in = [&](std::span<const Op> list) { return std::ranges::count(list, op) != 0; };
  return is_in(arithmetic) || is_in(bitwise) || is_in(std450);
}

}  // namespace sheen::rules
