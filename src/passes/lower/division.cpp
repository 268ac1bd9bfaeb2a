// Turns integer division by a constant into a multiplication by its scaled reciprocal, and shifts (Granlund and
// Montgomery's method).
#include <bit>

#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"
#include "support/bits.h"

namespace sheen {
namespace {

using enum Op;

struct Division {
  uint64_t quotient;  // its low 64 bits
  uint64_t remainder;
};

// Long division, since the power may need 129 bits. `divisor` is above 1.
Division divide_power_of_two(uint32_t exponent, uint64_t divisor) {
  Division result{0, 1};
  for (uint32_t step = 0; step < exponent; ++step) {
    const bool fits = result.remainder >= divisor - result.remainder;
    result = {2 * result.quotient + (fits ? 1 : 0), 2 * result.remainder - (fits ? divisor : 0)};
  }
  return result;
}

Id shifted(Math& math, Op op, Id value, uint32_t count) {
  return count == 0 ? value : math(op, {value, math.word(count)});
}
Id high_half(Math& math, Op op, Id value, uint64_t factor) {
  return math.both(op, value, math.integer(value, factor)).second;
}

Id unsigned_quotient(Math& math, Id x, uint64_t divisor, uint32_t width) {
  const auto log = static_cast<uint32_t>(std::bit_width(divisor)) - 1;
  if (std::has_single_bit(divisor)) return shifted(math, ShiftRightLogical, x, log);
  const auto [factor, remainder] = divide_power_of_two(width + log, divisor);
  if (divisor - remainder <= uint64_t{1} << log)
    return shifted(math, ShiftRightLogical, high_half(math, UMulExtended, x, factor + 1), log);
  // The factor needs one bit more. That bit's share, x itself, is added by halves so that the sum cannot overflow.
  const Id rest = high_half(math, UMulExtended, x, divide_power_of_two(width + log + 1, divisor).quotient + 1);
  const Id mean = math(IAdd, {shifted(math, ShiftRightLogical, math(ISub, {x, rest}), 1), rest});
  return shifted(math, ShiftRightLogical, mean, log);
}

Id signed_quotient(Math& math, Id x, int64_t divisor, uint32_t width) {
  const uint64_t magnitude = divisor < 0 ? 0 - static_cast<uint64_t>(divisor) : static_cast<uint64_t>(divisor);
  Id quotient = x;
  if (magnitude > 1) {
    const auto log = static_cast<uint32_t>(std::bit_width(magnitude - 1));
    const Id sign = shifted(math, ShiftRightArithmetic, x, width - 1);
    if (std::has_single_bit(magnitude)) {
      quotient = shifted(math, ShiftRightArithmetic,
                         math(IAdd, {x, shifted(math, ShiftRightLogical, sign, width - log)}), log);
    } else {
      const Id scaled = math(
          IAdd, {x, high_half(math, SMulExtended, x, divide_power_of_two(width + log - 1, magnitude).quotient + 1)});
      quotient = math(ISub, {shifted(math, ShiftRightArithmetic, scaled, log - 1), sign});
    }
  }
  return divisor < 0 ? math(SNegate, {quotient}) : quotient;
}

Id divide(Math& math, const Inst& inst) {
  if (inst.op != UDiv && inst.op != SDiv && inst.op != UMod && inst.op != SRem && inst.op != SMod) return {};
  Shader& shader = math.shader();
  if (is_vector(shader, inst.type))
    return shader.op(inst.operand(1)) == ConstantComposite ? lane_by_lane(math, inst) : Id{};
  const uint64_t divisor = scalar_bits(shader, inst.operand(1)).value_or(0);
  if (divisor == 0) return {};
  const uint32_t width = bit_width(shader, inst.type);
  const Id x = math.bitcast(inst.type, inst.operand(0));
  const Id y = math.integer(x, divisor);
  if (inst.op == UMod && std::has_single_bit(divisor)) return math(BitwiseAnd, {x, math.integer(x, divisor - 1)});
  const Id quotient = inst.op == UDiv || inst.op == UMod ? unsigned_quotient(math, x, divisor, width)
                                                         : signed_quotient(math, x, sign_extend(divisor, width), width);
  if (inst.op == UDiv || inst.op == SDiv) return quotient;
  const Id rest = math(ISub, {x, math(IMul, {quotient, y})});
  if (inst.op != SMod) return rest;
  const Id has_other_sign =
      math(sign_extend(divisor, width) > 0 ? SLessThan : SGreaterThan, {rest, math.integer(x, 0)});
  return math(Select, {has_other_sign, math(IAdd, {rest, y}), rest});
}

}  // namespace

bool lower_division(PassContext& context, Id function) {
  return rewrite_instructions(context.shader, function, divide);
}

}  // namespace sheen
