#include <algorithm>

#include "analysis/ranges.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/bits.h"

namespace sheen {
namespace {

constexpr int max_bits_depth = 3;
constexpr uint64_t all = ~uint64_t{0};
constexpr KnownBits unknown{all, 0, all};

KnownBits at_most(uint64_t most, int low_zeros = 0) { return {~low_mask(low_zeros), 0, most}; }
int low_zeros(const KnownBits& known) { return std::countr_zero(known.may_be_set); }

KnownBits either_bits(const KnownBits& a, const KnownBits& b) {
  return {a.may_be_set | b.may_be_set, a.surely_set & b.surely_set, std::max(a.most, b.most)};
}

KnownBits sum_bits(const KnownBits& a, const KnownBits& b) {
  const uint64_t most = a.most > all - b.most ? all : a.most + b.most;
  if ((a.may_be_set & b.may_be_set) == 0) return {a.may_be_set | b.may_be_set, a.surely_set | b.surely_set, most};
  return at_most(most, std::min(low_zeros(a), low_zeros(b)));
}

KnownBits product_bits(const KnownBits& a, const KnownBits& b) {
  const uint64_t most = b.most != 0 && a.most > all / b.most ? all : a.most * b.most;
  return at_most(most, low_zeros(a) + low_zeros(b));
}

bool is_exact(const KnownBits& known) { return known.may_be_set == known.surely_set; }

KnownBits shift_left(const KnownBits& base, const KnownBits& amount) {
  if (!is_exact(amount) || amount.most >= 64) return at_most(all, low_zeros(base));
  return {base.may_be_set << amount.most, base.surely_set << amount.most, all};
}

KnownBits shift_right(const KnownBits& base, const KnownBits& amount) {
  if (!is_exact(amount) || amount.most >= 64) return at_most(base.most);
  return {base.may_be_set >> amount.most, base.surely_set >> amount.most, base.most >> amount.most};
}

// The recursion is at most max_bits_depth deep.
KnownBits find_bits(const Shader& shader, Id id, int depth);

KnownBits bits_from_operands(const Shader& shader, const Inst& inst, int depth) {
  const auto of = [&](size_t index) { return find_bits(shader, inst.operand(index), depth + 1); };
  const auto if_not_negative = [&](size_t index) {
    const KnownBits known = of(index);
    return known.most < sign_bit(bit_width(shader, shader.type_of(inst.operand(index)))) ? known : unknown;
  };
  switch (inst.op) {
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor: {
      const KnownBits a = of(0);
      const KnownBits b = of(1);
      if (inst.op == Op::BitwiseAnd)
        return {a.may_be_set & b.may_be_set, a.surely_set & b.surely_set, std::min(a.most, b.most)};
      return {a.may_be_set | b.may_be_set, inst.op == Op::BitwiseOr ? a.surely_set | b.surely_set : 0, all};
    }
    case Op::IAdd: return sum_bits(of(0), of(1));
    case Op::IMul: return product_bits(of(0), of(1));
    case Op::ShiftLeftLogical: return shift_left(of(0), of(1));
    case Op::ShiftRightLogical: return shift_right(of(0), of(1));
    case Op::ShiftRightArithmetic: {
      const KnownBits base = if_not_negative(0);
      return base.most == all ? unknown : shift_right(base, of(1));
    }
    case Op::BitFieldInsert: {
      const KnownBits base = of(0);
      const KnownBits field = shift_left({low_mask(of(3).most), 0, all}, of(2));
      return {base.may_be_set | field.may_be_set, base.surely_set & ~field.may_be_set, all};
    }
    case Op::UDiv: return at_most(of(0).most / std::max<uint64_t>(of(1).surely_set, 1));
    case Op::UMod: return of(1).surely_set != 0 ? at_most(of(1).most - 1) : unknown;
    case Op::UMin: return at_most(std::min(of(0).most, of(1).most));
    case Op::UClamp: return at_most(std::max(of(1).most, of(2).most));
    case Op::SClamp: return at_most(std::max(if_not_negative(1).most, if_not_negative(2).most));
    case Op::UMax:
    case Op::SMin:
    case Op::SMax: return either_bits(of(0), of(1));
    case Op::Select: return either_bits(of(1), of(2));
    case Op::BitFieldUExtract: return at_most(low_mask(of(2).most));
    case Op::BitCount: return at_most(bit_width(shader, shader.type_of(inst.operand(0))));
    case Op::UConvert: return of(0);
    case Op::SConvert: return if_not_negative(0);
    case Op::Bitcast: {
      const Id from = shader.type_of(inst.operand(0));
      return is_int(shader, from) && bit_width(shader, from) == bit_width(shader, inst.type) ? of(0) : unknown;
    }
    default: return unknown;
  }
}

KnownBits find_bits(const Shader& shader, Id id, int depth) {
  const Inst& inst = shader[id];
  if (inst.op == Op::Constant) {
    const uint64_t bits = scalar_bits(shader, id).value_or(0);
    return {bits, bits, bits};
  }
  KnownBits known = unknown;
  if (inst.op == Op::ConstantComposite) {
    known = {0, all, 0};
    for (const Id lane : inst.operands()) known = either_bits(known, find_bits(shader, lane, max_bits_depth));
  } else if (depth < max_bits_depth && !inst.flags.any(Flag::Pinned)) {
    known = bits_from_operands(shader, inst, depth);
  }
  // Each of the two bounds tightens the other.
  known.may_be_set &= low_mask(std::min<uint64_t>(bit_width(shader, inst.type), std::bit_width(known.most)));
  return {known.may_be_set, known.surely_set & known.may_be_set, std::min(known.most, known.may_be_set)};
}

}  // namespace

KnownBits known_bits(const Shader& shader, Id integer) { return find_bits(shader, integer, 0); }

}  // namespace sheen
