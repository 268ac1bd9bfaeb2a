// How the types of an op's operands and result relate, which is all that rules need to say nothing about types.
#pragma once

#include "ir/op.h"

namespace sheen::rules {

enum class Typing : uint8_t {
  // Componentwise:
  Uniform,  // operands and result have one type
  Compare,  // the operands have one type, and the result is boolean
  Convert,  // the operand has a type of its own
  Shift,    // the second operand has a type of its own
  Field,    // the last two operands are scalar integers
  Select,
  // On whole values:
  Reduce,  // vectors of one type to a scalar
  Vector,  // operands and result have one type
  Matrix,
  Recast,  // nothing relates the result to the operand
};

Typing typing_of(Op op);
inline bool is_lanewise(Typing typing) { return typing <= Typing::Select; }

// Whether the operand has the result's component type, apart from signedness.
inline bool follows_result(Typing typing, size_t index, size_t arity) {
  switch (typing) {
    case Typing::Uniform:
    case Typing::Reduce:
    case Typing::Vector: return true;
    case Typing::Shift: return index == 0;
    case Typing::Field: return index + 2 < arity;
    case Typing::Select: return index > 0;
    default: return false;
  }
}

// Whether SPIR-V lets the op's integer operands, or its integer result, have either signedness.
bool takes_any_signedness(Op op);
bool gives_any_signedness(Op op);

inline bool gives_only_unsigned(Op op) {
  return op == Op::UDiv || op == Op::UMod || op == Op::UConvert || op == Op::ConvertFToU;
}

// Such an op takes no float flags: the decorations behind them belong on arithmetic.
inline bool moves_bits(Op op) { return op == Op::CompositeConstruct || op == Op::Bitcast; }

}  // namespace sheen::rules
