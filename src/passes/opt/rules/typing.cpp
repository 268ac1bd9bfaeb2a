#include "passes/opt/rules/typing.h"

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
  switch (op) {
    case Op::SNegate:
    case Op::IAdd:
    case Op::ISub:
    case Op::IMul:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod:
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::BitwiseAnd:
    case Op::Not:
    case Op::BitCount:
    case Op::SConvert:
    case Op::ConvertFToS:
    case Op::SAbs:
    case Op::SSign:
    case Op::UMin:
    case Op::UMax:
    case Op::UClamp:
    case Op::SMin:
    case Op::SMax:
    case Op::SClamp:
    case Op::FindILsb:
    case Op::FindSMsb:
    case Op::FindUMsb: return true;
    default: return false;
  }
}

}  // namespace sheen::rules
