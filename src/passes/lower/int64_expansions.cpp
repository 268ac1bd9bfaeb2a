#include "passes/lower/int64.h"
#include "passes/lower/integer_formulas.h"

namespace sheen {
namespace {

using enum Op;

Id is_negative(Math& math, Id x) { return math(SLessThan, {halves_of(math, x).high, math.word(0)}); }
Id negated_if(Math& math, Id condition, Id x) { return math(Select, {condition, math(SNegate, {x}), x}); }

// Long division, a bit at a time. The bits of the quotient enter `bits` as those of the dividend leave it.
std::pair<Id, Id> divide_unsigned(Math& math, Id x, Id y) {
  const Id type = math.type_of(x);
  const Id one = math.word(1);
  const Id loop = math.make_loop({math.word(0), x, math.integer(x, 0)}, {0});
  const std::pair<Id, Id> results{math.param(type), math.param(type)};
  Math body = math;
  body.move_to(body_of(math.shader(), loop));
  const Id count = body.param(math.word_type());
  const Id bits = body.param(type);
  const Id rest = body.param(type);
  body.exit_when(body(IEqual, {count, math.word(64)}), true, loop, {bits, rest});
  const Id grown =
      body(BitwiseOr, {body(ShiftLeftLogical, {rest, one}), body(ShiftRightLogical, {bits, math.word(63)})});
  const Id fits = body(UGreaterThanEqual, {grown, y});
  const Id digit = body(Select, {fits, math.integer(x, 1), math.integer(x, 0)});
  body.exit(body.position(), {body(IAdd, {count, one}), body(BitwiseOr, {body(ShiftLeftLogical, {bits, one}), digit}),
                              body(Select, {fits, body(ISub, {grown, y}), grown})});
  return results;
}

Id divide_wide(Math& math, Op op, Id x, Id y) {
  if (op == UDiv) return divide_unsigned(math, x, y).first;
  if (op == UMod) return divide_unsigned(math, x, y).second;
  const Id x_negative = is_negative(math, x);
  const Id y_negative = is_negative(math, y);
  const Id signs_differ = math(LogicalNotEqual, {x_negative, y_negative});
  const Id dividend = negated_if(math, x_negative, x);
  const auto [quotient, magnitude] = divide_unsigned(math, dividend, negated_if(math, y_negative, y));
  if (op == SDiv) return negated_if(math, signs_differ, quotient);
  const Id rest = negated_if(math, x_negative, magnitude);
  if (op == SRem) return rest;
  return math(Select, {math(LogicalAnd, {signs_differ, math(INotEqual, {rest, math.integer(x, 0)})}),
                       math(IAdd, {rest, y}), rest});
}

Id high_product(Math& math, Id x, Id y, bool with_sign) {
  const auto wide = [&](Id word) { return join_halves(math, math.type_of(x), {word, math.word(0)}); };
  const auto product = [&](Id first, Id second) { return math(IMul, {wide(first), wide(second)}); };
  const auto top = [&](Id value) { return wide(halves_of(math, value).high); };
  const Halves a = halves_of(math, x);
  const Halves b = halves_of(math, y);
  const Id first = math(IAdd, {product(a.high, b.low), top(product(a.low, b.low))});
  const Id second = math(IAdd, {product(a.low, b.high), wide(halves_of(math, first).low)});
  const Id high = math(IAdd, {math(IAdd, {product(a.high, b.high), top(first)}), top(second)});
  if (!with_sign) return high;
  const auto correction = [&](Id sign, Id other) {
    return math(Select, {is_negative(math, sign), other, math.integer(x, 0)});
  };
  return math(ISub, {high, math(IAdd, {correction(x, y), correction(y, x)})});
}

Id two_results(Math& math, const Inst& inst) {
  const Id x = inst.operand(0);
  const Id y = inst.operand(1);
  if (inst.op == UMulExtended || inst.op == SMulExtended)
    return math.construct(inst.type, {math(IMul, {x, y}), high_product(math, x, y, inst.op == SMulExtended)});
  return expand_carry(math, inst);
}

Id converted(Math& math, Id type, Id real) {
  return math.type_of(real) == type ? real : math.typed(FConvert, type, {real});
}

// It rounds once. A float has too few digits for the low half, so the bits that a shift drops are kept as one.
Id unsigned_to_float(Math& math, Id type, Id x) {
  const Halves halves = halves_of(math, x);
  if (bit_width(math.shader(), type) == 64) {
    const Id high = math.typed(ConvertUToF, type, {halves.high});
    return math(FAdd, {math(FMul, {high, math.real(high, 0x1p32)}), math.typed(ConvertUToF, type, {halves.low})});
  }
  const Id single = float_type(math.shader(), 32);
  const Id count = math(IAdd, {math(FindUMsb, {halves.high}), math.word(1)});
  const Id kept = math(ShiftRightLogical, {x, count});
  const Id lost = math(Select, {math(IEqual, {math(ShiftLeftLogical, {kept, count}), x}), math.word(0), math.word(1)});
  const Id digits = math.typed(ConvertUToF, single, {math(BitwiseOr, {halves_of(math, kept).low, lost})});
  const Id scale = math.bitcast(single, math(ShiftLeftLogical, {math(IAdd, {count, math.word(127)}), math.word(23)}));
  return converted(math, type, math(FMul, {digits, scale}));
}

Id float_to_unsigned(Math& math, Id type, Id real) {
  if (bit_width(math.shader(), math.type_of(real)) == 16) real = converted(math, float_type(math.shader(), 32), real);
  const Id high = math(Trunc, {math(FMul, {real, math.real(real, 0x1p-32)})});
  const Id low = math(FSub, {real, math(FMul, {high, math.real(real, 0x1p32)})});
  return join_halves(
      math, type,
      {math.typed(ConvertFToU, math.word_type(), {low}), math.typed(ConvertFToU, math.word_type(), {high})});
}

Id convert(Math& math, const Inst& inst) {
  math.require_exact_steps();
  const Id x = inst.operand(0);
  if (inst.op == ConvertUToF) return unsigned_to_float(math, inst.type, x);
  if (inst.op == ConvertFToU) return float_to_unsigned(math, inst.type, x);
  if (inst.op == ConvertFToS) {
    const Id negative = math(FOrdLessThan, {x, math.real(x, 0)});
    return negated_if(math, negative, float_to_unsigned(math, inst.type, math(FAbs, {x})));
  }
  const Id negative = is_negative(math, x);
  const Id magnitude = unsigned_to_float(math, inst.type, negated_if(math, negative, x));
  return math(Select, {negative, math(FNegate, {magnitude}), magnitude});
}

Id bit_field(Math& math, const Inst& inst) {
  if (is_int64(math.shader(), inst.type)) return expand_bit_field(math, inst);
  const Id x = inst.operand(0);
  const auto narrow = [&](size_t from_end) {
    return math.resize(math.word_type(), inst.operands().last(from_end)[0], false);
  };
  const Id offset = narrow(2);
  const Id count = narrow(1);
  return inst.op == BitFieldInsert ? math(inst.op, {x, inst.operand(1), offset, count})
                                   : math(inst.op, {x, offset, count});
}

Id find_bits(Math& math, const Inst& inst) {
  Id x = inst.operand(0);
  if (!is_int64(math.shader(), math.type_of(x))) return math.resize(inst.type, math(inst.op, {x}), true);
  if (inst.op == FindSMsb) x = math(BitwiseXor, {x, math(ShiftRightArithmetic, {x, math.word(63)})});
  const Op op = inst.op == FindSMsb ? FindUMsb : inst.op;
  const Halves halves = halves_of(math, x);
  const Id low = math(op, {halves.low});
  const Id high = math(op, {halves.high});
  if (op == BitCount) return math.resize(inst.type, math(IAdd, {low, high}), true);
  // -1, for no bit, stays -1.
  return math.resize(inst.type, math(op == FindILsb ? UMin : SMax, {low, math(BitwiseOr, {high, math.word(32)})}),
                     true);
}

}  // namespace

Id expand_int64(Math& math, const Inst& inst) {
  const auto operand = [&](size_t index) { return math.bitcast(inst.type, inst.operand(index)); };
  const Op op = inst.op;
  if (op == ConvertFToU || op == ConvertFToS || op == ConvertSToF || op == ConvertUToF) return convert(math, inst);
  if (in_family(op, Family::Extended)) return two_results(math, inst);
  if (in_family(op, Family::BitField)) return bit_field(math, inst);
  if (in_family(op, Family::BitScan) && op != BitReverse) return find_bits(math, inst);
  if (op == UDiv || op == SDiv || op == UMod || op == SRem || op == SMod) {
    const Id x = operand(0);
    return divide_wide(math, op, x, operand(1));
  }
  const auto constant = [&](uint64_t bits) { return constant_of(math.shader(), inst.type, bits); };
  switch (op) {
    case SNegate: return math(ISub, {constant(0), inst.operand(0)});
    case SAbs: return math(SMax, {operand(0), math.typed(SNegate, inst.type, {inst.operand(0)})});
    case SSign: return math(SClamp, {operand(0), constant(~uint64_t{0}), constant(1)});
    case UMin:
    case SMin:
    case UMax:
    case SMax: return expand_min_max(math, inst);
    case UClamp: return math(UMin, {math(UMax, {operand(0), inst.operand(1)}), inst.operand(2)});
    case SClamp: return math(SMin, {math(SMax, {operand(0), inst.operand(1)}), inst.operand(2)});
    default: return {};
  }
}

}  // namespace sheen
