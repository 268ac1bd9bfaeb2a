#include "passes/opt/rules/typing.h"

namespace sheen::rules {

Typing typing_of(Op op) {
  switch (op) {
    case Op::Select: return Typing::Select;
    case Op::ConvertFToU:
    case Op::ConvertFToS:
    case Op::ConvertSToF:
    case Op::ConvertUToF:
    case Op::UConvert:
    case Op::SConvert:
    case Op::FConvert: return Typing::Convert;
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
    case Op::Ldexp: return Typing::Shift;
    case Op::BitFieldInsert:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return Typing::Field;
    case Op::IsNan:
    case Op::IsInf: return Typing::Compare;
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
    case Op::MatrixTimesScalar:
    case Op::MatrixTimesVector:
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesMatrix:
    case Op::OuterProduct: return Typing::Matrix;
    default:
      if (op >= Op::IEqual && op <= Op::FUnordGreaterThanEqual) return Typing::Compare;
      return has_trait(op, Trait::Componentwise) ? Typing::Uniform : Typing::Recast;
  }
}

bool takes_any_signedness(Op op) {
  if (op >= Op::IEqual && op <= Op::SLessThanEqual) return true;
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
