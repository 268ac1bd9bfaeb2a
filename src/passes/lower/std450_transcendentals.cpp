#include <algorithm>
#include <numbers>

#include "passes/lower/std450.h"

namespace sheen {
namespace {

using enum Op;
using std::numbers::pi;

// The sum of the terms x^k / k for odd k up to `last`, with signs that alternate or not.
Id odd_series(Math& math, Id x, int last, bool alternates) {
  const auto coefficient = [&](int k) { return math.real(x, (alternates && k % 4 == 3 ? -1.0 : 1.0) / k); };
  const Id square = math(FMul, {x, x});
  Id sum = coefficient(last);
  for (int k = last - 2; k > 0; k -= 2) sum = math(FAdd, {math(FMul, {sum, square}), coefficient(k)});
  return math(FMul, {sum, x});
}

Id with_sign_of(Math& math, Id magnitude, Id sign) {
  const Id words = vector_type(math.shader(), math.word_type(), lane_count(math.shader(), math.type_of(sign)));
  const Id bit = math(BitwiseAnd, {math.bitcast(words, sign), constant_of(math.shader(), words, 1U << 31)});
  return math.bitcast(math.type_of(sign), math(BitwiseXor, {math.bitcast(words, magnitude), bit}));
}

// The angle is brought within pi/8 of 0, where Taylor's series up to the 15th power errs by less than 2e-8.
Id angle_of(Math& math, Id y, Id x) {
  const auto real = [&](double value) { return math.real(x, value); };
  const Id across = math(FAbs, {x});
  const Id up = math(FAbs, {y});
  const Id is_steep = math(FOrdGreaterThan, {up, across});
  const Id ratio = math(FDiv, {math(Select, {is_steep, across, up}), math(Select, {is_steep, up, across})});
  const Id slope = math(Select, {math(FOrdEqual, {up, across}), real(1), ratio});
  const Id is_far = math(FOrdGreaterThan, {slope, real(std::numbers::sqrt2 - 1)});
  const Id turned = math(FDiv, {math(FSub, {slope, real(1)}), math(FAdd, {slope, real(1)})});
  Id angle = math(FAdd, {odd_series(math, math(Select, {is_far, turned, slope}), 15, true),
                         math(Select, {is_far, real(pi / 4), real(0)})});
  angle = math(Select, {is_steep, math(FSub, {real(pi / 2), angle}), angle});
  angle = math(Select, {math(FOrdLessThan, {x, real(0)}), math(FSub, {real(pi), angle}), angle});
  return with_sign_of(math, angle, y);
}

// Near 0 the quotient would lose its digits, so a series takes over.
Id inverse_tanh(Math& math, Id x) {
  const Id one = math.real(x, 1);
  const Id far = math(FMul, {math(Log, {math(FDiv, {math(FAdd, {one, x}), math(FSub, {one, x})})}), math.real(x, 0.5)});
  return math(Select, {math(FOrdLessThan, {math(FAbs, {x}), math.real(x, 0.125)}), odd_series(math, x, 7, false), far});
}

// log(x + sqrt(x * x + addend)), without the square's overflow.
Id log_of_root_sum(Math& math, Id x, double addend) {
  const Id is_huge = math(FOrdGreaterThan, {x, math.real(x, 0x1p13)});
  const Id square = addend > 0 ? math(FAdd, {math(FMul, {x, x}), math.real(x, 1)})
                               : math(FMul, {math(FSub, {x, math.real(x, 1)}), math(FAdd, {x, math.real(x, 1)})});
  const Id logarithm = math(Log, {math(Select, {is_huge, x, math(FAdd, {x, math(Sqrt, {square})})})});
  return math(FAdd, {logarithm, math(Select, {is_huge, math.real(x, std::numbers::ln2), math.real(x, 0)})});
}

// Half of e to the x, which overflows no sooner than the result does.
Id half_exponential(Math& math, Id x) {
  return math(Exp2, {math(FSub, {math(FMul, {x, math.real(x, std::numbers::log2e)}), math.real(x, 1)})});
}

// The logarithm of 0 is undefined, and infinity times 0 is no number.
Id power(Math& math, Id x, Id y) {
  const Id zero = math.real(x, 0);
  const Id one = math.real(x, 1);
  const Id result = math(Select, {math(FOrdEqual, {x, zero}), zero, math(Exp2, {math(FMul, {y, math(Log2, {x})})})});
  if (!math.flags.any(Flag::KeepInf)) return result;
  return math(Select, {math(LogicalOr, {math(FOrdEqual, {x, one}), math(FOrdEqual, {y, zero})}), one, result});
}

// On 32-bit floats.
Id formula(Math& math, Op op, Id x, Id y) {
  const auto real = [&](double value) { return math.real(x, value); };
  const auto cosine_for = [&] {
    return math(Sqrt, {math(FMul, {math(FSub, {real(1), x}), math(FAdd, {real(1), x})})});
  };
  switch (op) {
    case Tan: return math(FDiv, {math(Sin, {x}), math(Cos, {x})});
    case Asin: return angle_of(math, x, cosine_for());
    case Acos: return angle_of(math, cosine_for(), x);
    case Atan: return angle_of(math, x, real(1));
    case Atan2: return angle_of(math, x, y);
    case Sinh:
    case Cosh:
      return math(op == Sinh ? FSub : FAdd, {half_exponential(math, x), half_exponential(math, math(FNegate, {x}))});
    case Tanh: {
      const Id small = math(Exp2, {math(FMul, {math(FAbs, {x}), real(-2 * std::numbers::log2e)})});
      return with_sign_of(math, math(FDiv, {math(FSub, {real(1), small}), math(FAdd, {real(1), small})}), x);
    }
    case Asinh: return with_sign_of(math, log_of_root_sum(math, math(FAbs, {x}), 1), x);
    case Acosh: return log_of_root_sum(math, x, -1);
    case Atanh: return inverse_tanh(math, x);
    case Pow: return power(math, x, y);
    case Exp: return math(Exp2, {math(FMul, {x, real(std::numbers::log2e)})});
    default: return math(FMul, {math(Log2, {x}), real(std::numbers::ln2)});
  }
}

}  // namespace

Id lower_transcendental(Math& math, const Inst& inst) {
  constexpr Op with_formula[] = {Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Atan2, Pow, Exp, Log};
  if (std::ranges::count(with_formula, inst.op) == 0 || bit_width(math.shader(), inst.type) > 32) return {};
  math.flags -= Flag::RelaxedPrecision;
  const Id x = inst.operand(0);
  const Id y = inst.operands().back();
  if (bit_width(math.shader(), inst.type) == 32) return formula(math, inst.op, x, y);
  const Id wide = vector_type(math.shader(), float_type(math.shader(), 32), lane_count(math.shader(), inst.type));
  const Id wide_x = math.typed(FConvert, wide, {x});
  const Id wide_y = x == y ? wide_x : math.typed(FConvert, wide, {y});
  return math.typed(FConvert, inst.type, {formula(math, inst.op, wide_x, wide_y)});
}

}  // namespace sheen
