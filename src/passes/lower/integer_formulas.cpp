#include "passes/lower/integer_formulas.h"

#include "support/bits.h"

namespace sheen {
namespace {

using enum Op;

uint32_t width_of(const Math& math, Id value) { return bit_width(math.shader(), math.type_of(value)); }
Id unsigned_like(const Math& math, Id value, uint32_t width) {
  return vector_type(math.shader(), int_type(math.shader(), width, false),
                     lane_count(math.shader(), math.type_of(value)));
}
Id shifted_by(Math& math, Op op, Id value, uint32_t count) { return math(op, {value, math.integer(value, count)}); }
Id sign_mask(Math& math, Id value) { return shifted_by(math, ShiftRightArithmetic, value, width_of(math, value) - 1); }

// Runs of this many ones and as many zeros in turn, from bit 0 up.
Id stripes(const Math& math, Id like, uint32_t run) {
  return math.integer(like, ~uint64_t{0} / ((uint64_t{1} << run) + 1));
}

// The reciprocal starts too small by more than any device's division can be off, and one step of Newton's method leaves
// it short by less than 2. The quotient that it gives is then short by 2 at most.
Id divide_words(Math& math, Id x, Id y) {
  math.require_exact_steps();
  const Id type = math.type_of(x);
  const Id real = math.typed(
      ConvertUToF, vector_type(math.shader(), float_type(math.shader(), 32), lane_count(math.shader(), type)), {y});
  const Id scaled = math(FMul, {math(FDiv, {math.real(real, 1), real}), math.real(real, 0x1p32 - 0x1p12)});
  const Id guess = math.typed(ConvertFToU, type, {scaled});
  const Id shortfall = math(SNegate, {math(IMul, {y, guess})});
  const Id reciprocal = math(IAdd, {guess, math.both(UMulExtended, guess, shortfall).second});
  Id quotient = math.both(UMulExtended, x, reciprocal).second;
  for (int correction = 0; correction < 2; ++correction) {
    const Id is_short = math(UGreaterThanEqual, {math(ISub, {x, math(IMul, {quotient, y})}), y});
    quotient = math(Select, {is_short, math(IAdd, {quotient, math.integer(x, 1)}), quotient});
  }
  return quotient;
}

}  // namespace

Id expand_carry(Math& math, const Inst& inst) {
  const Id x = inst.operand(0);
  const Id y = inst.operand(1);
  const Id low = math(inst.op == IAddCarry ? IAdd : ISub, {x, y});
  const Id wraps = inst.op == IAddCarry ? math(ULessThan, {low, x}) : math(ULessThan, {x, y});
  return math.construct(inst.type, {low, math(Select, {wraps, math.integer(x, 1), math.integer(x, 0)})});
}

// Long multiplication, with halves for digits.
Id expand_full_product(Math& math, const Inst& inst) {
  const Id x = inst.operand(0);
  const Id y = inst.operand(1);
  const uint32_t half = width_of(math, x) / 2;
  const auto low = [&](Id value) { return math(BitwiseAnd, {value, math.integer(x, low_mask(half))}); };
  const auto high = [&](Id value) { return shifted_by(math, ShiftRightLogical, value, half); };
  const Id a[] = {low(x), high(x)};
  const Id b[] = {low(y), high(y)};
  const Id first = math(IAdd, {math(IMul, {a[1], b[0]}), high(math(IMul, {a[0], b[0]}))});
  const Id second = math(IAdd, {math(IMul, {a[0], b[1]}), low(first)});
  Id top = math(IAdd, {math(IAdd, {math(IMul, {a[1], b[1]}), high(first)}), high(second)});
  if (inst.op == SMulExtended) {
    const Id excess =
        math(IAdd, {math(BitwiseAnd, {sign_mask(math, x), y}), math(BitwiseAnd, {sign_mask(math, y), x})});
    top = math(ISub, {top, excess});
  }
  return math.construct(inst.type, {math(IMul, {x, y}), top});
}

Id expand_min_max(Math& math, const Inst& inst) {
  const Id x = math.bitcast(inst.type, inst.operand(0));
  const Id y = math.bitcast(inst.type, inst.operand(1));
  const Op if_unsigned = inst.op == UMin ? ULessThan : UGreaterThan;
  const Op if_signed = inst.op == SMin ? SLessThan : SGreaterThan;
  return math(Select, {math(inst.op == UMin || inst.op == UMax ? if_unsigned : if_signed, {x, y}), x, y});
}

// Shifts by the whole width are undefined, so a field of no bits is a case of its own.
Id expand_bit_field(Math& math, const Inst& inst) {
  const Id x = inst.operand(0);
  const Id offset = math.resize(math.word_type(), inst.operands().last(2)[0], false);
  const Id count = math.resize(math.word_type(), inst.operands().back(), false);
  const Id is_empty = math(IEqual, {count, math.word(0)});
  const Id spare = math(ISub, {math.word(width_of(math, x)), count});
  if (inst.op != BitFieldInsert) {
    const Id raised = math(ShiftLeftLogical, {x, math(ISub, {spare, offset})});
    return math(Select,
                {is_empty, math.integer(x, 0),
                 math(inst.op == BitFieldSExtract ? ShiftRightArithmetic : ShiftRightLogical, {raised, spare})});
  }
  const Id mask = math(ShiftLeftLogical, {math(ShiftRightLogical, {math.integer(x, ~uint64_t{0}), spare}), offset});
  const Id changes = math(BitwiseAnd, {math(BitwiseXor, {x, math(ShiftLeftLogical, {inst.operand(1), offset})}), mask});
  return math(Select, {is_empty, x, math(BitwiseXor, {x, changes})});
}

Id expand_bit_scan(Math& math, const Inst& inst) {
  Id x = inst.operand(0);
  if (inst.op == FindILsb) return math.typed(FindUMsb, inst.type, {math(BitwiseAnd, {x, math(SNegate, {x})})});
  for (uint32_t run = 1; run < width_of(math, x); run *= 2) {
    const Id lowered = shifted_by(math, ShiftRightLogical, x, run);
    if (inst.op == FindUMsb) {
      x = math(BitwiseOr, {x, lowered});
      continue;
    }
    const Id odd_runs = math(BitwiseAnd, {lowered, stripes(math, x, run)});
    const Id even_runs = math(BitwiseAnd, {x, stripes(math, x, run)});
    x = inst.op == BitCount ? math(IAdd, {even_runs, odd_runs})
                            : math(BitwiseOr, {shifted_by(math, ShiftLeftLogical, even_runs, run), odd_runs});
  }
  if (inst.op == FindUMsb) return math.typed(IAdd, inst.type, {math(BitCount, {x}), math.integer(x, ~uint64_t{0})});
  return math.resize(inst.type, x, false);
}

Id expand_division(Math& math, const Inst& inst) {
  if (inst.op == UDiv && bit_width(math.shader(), inst.type) > 32) return {};
  const Id x = math.bitcast(inst.type, inst.operand(0));
  const Id y = math.bitcast(inst.type, inst.operand(1));
  if (inst.op == UMod || inst.op == SRem)
    return math(ISub, {x, math(IMul, {math(inst.op == UMod ? UDiv : SDiv, {x, y}), y})});
  if (inst.op == SMod) {
    const Id rest = math(SRem, {x, y});
    const Id signs_differ = math(SLessThan, {math(BitwiseXor, {rest, y}), math.integer(x, 0)});
    const Id is_off = math(LogicalAnd, {signs_differ, math(INotEqual, {rest, math.integer(x, 0)})});
    return math(Select, {is_off, math(IAdd, {rest, y}), rest});
  }
  if (inst.op == SDiv) {
    const auto negated_where = [&](Id mask, Id value) { return math(ISub, {math(BitwiseXor, {value, mask}), mask}); };
    const auto magnitude = [&](Id value) {
      const Id positive = negated_where(sign_mask(math, value), value);
      return math.bitcast(unsigned_like(math, x, width_of(math, x)), positive);
    };
    const Id quotient = math.bitcast(inst.type, math(UDiv, {magnitude(x), magnitude(y)}));
    return negated_where(sign_mask(math, math(BitwiseXor, {x, y})), quotient);
  }
  const Id words = unsigned_like(math, x, 32);
  const Id dividend = math.resize(words, x, false);
  return math.resize(inst.type, divide_words(math, dividend, math.resize(words, y, false)), false);
}

}  // namespace sheen
