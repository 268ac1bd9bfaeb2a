// The last algebra before instruction selection. It replaces the ops that a target lacks, and forms fused
// multiply-adds. A formula may use ops that are replaced in their turn, but none leads back to its own.
#include <algorithm>

#include "ir/walk.h"
#include "passes/lower/integer_formulas.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/op_filter.h"
#include "support/error.h"

namespace sheen {
namespace {

using enum Op;

constexpr Op replaceable_ops[] = {FSub,
                                  FNegate,
                                  FDiv,
                                  FMod,
                                  FRem,
                                  Sqrt,
                                  Ceil,
                                  Trunc,
                                  RoundEven,
                                  IsNan,
                                  IsInf,
                                  ISub,
                                  SNegate,
                                  UMin,
                                  UMax,
                                  SMin,
                                  SMax,
                                  UDiv,
                                  SDiv,
                                  UMod,
                                  SRem,
                                  SMod,
                                  IAddCarry,
                                  ISubBorrow,
                                  UMulExtended,
                                  SMulExtended,
                                  BitFieldInsert,
                                  BitFieldSExtract,
                                  BitFieldUExtract,
                                  BitCount,
                                  BitReverse,
                                  FindILsb,
                                  FindUMsb};

class LateAlgebra {
 public:
  LateAlgebra(Shader& shader, const LoweringOptions::LateAlgebra& options) : shader_(shader) {
    for (const std::string& name : options.lacks) {
      if (name == "all") {
        lacked_.append(replaceable_ops);
        continue;
      }
      const Op op = op_named(name);
      if (op != Fma && std::ranges::count(replaceable_ops, op) == 0) {
        std::string known;
        for (const Op other : replaceable_ops) known += formatted(" {}", op_name(other));
        fail("late-algebra cannot replace {}; it replaces Fma{}", name, known);
      }
      lacked_.push_back(op);
    }
    if (options.fuse && lacks(Fma)) fail("late-algebra cannot fuse for a target that lacks Fma");
  }

  bool expand_all(Id function) {
    return !lacked_.empty() && rewrite_instructions(shader_, function, [&](Math& math, const Inst& inst) {
      const bool is_plain = lacks(inst.op) && !shader_.contents(shader_.type_of(inst.operand(0))).any(Content::Exotic);
      return is_plain ? expand(math, inst) : Id{};
    });
  }

  bool fuse_all(Id function) {
    uses_ = {};
    for_each_in_function(shader_, function, [&](Id id) {
      for (const Id operand : shader_[id].has(Trait::Weak) ? Ids{} : shader_[id].operands()) ++uses_[operand];
    });
    return rewrite_instructions(shader_, function, [&](Math& math, const Inst& inst) {
      if ((inst.op != FAdd && inst.op != FSub) || !may_contract(inst)) return Id{};
      const Id fused = fuse(math, inst, 0);
      return fused ? fused : fuse(math, inst, 1);
    });
  }

 private:
  bool lacks(Op op) const { return std::ranges::count(lacked_, op) != 0; }

  bool may_contract(const Inst& inst) const {
    return !inst.flags.any(Flag::NoContract | Flag::NoContraction | Flag::FloatMode | Flag::Pinned) &&
           !shader_.contents(inst.type).any(Content::Exotic);
  }

  Id fuse(Math& math, const Inst& sum, size_t side) {
    const Id id = sum.operand(side);
    const Inst& product = shader_[id];
    if ((product.op != FMul && product.op != VectorTimesScalar) || uses_.get(id) != 1 || !may_contract(product))
      return {};
    math.flags = (sum.flags & product.flags) | ((sum.flags | product.flags) & exact_float);
    Id operands[] = {product.operand(0), product.operand(1), sum.operand(1 - side)};
    if (product.op == VectorTimesScalar) operands[1] = math.splat(sum.type, operands[1]);
    if (Id& subtracted = operands[side == 0 ? 2 : 0]; sum.op == FSub) subtracted = math(FNegate, {subtracted});
    shader_.remove(id);
    return math(Fma, operands);
  }

  // For an op that has to be precise, one step of Newton's method: `guess + (x - guess * factor) * slope()`. The result
  // is then nearly always rounded as IEEE 754 asks.
  template <class Slope>
  Id corrected(Math& math, Id guess, Id x, Id factor, Slope slope) const {
    if (!math.flags.any(Flag::NoReciprocal) || lacks(Fma)) return guess;
    const Id better = math(Fma, {math(Fma, {math(FNegate, {factor}), guess, x}), slope(), guess});
    // The step loses the sign of a zero, and turns an infinity into NaN.
    return math(Select, {math(FOrdNotEqual, {better, guess}), better, guess});
  }

  Id divide(Math& math, Id x, Id y) const {
    const Id one = math.real(x, 1);
    if (splat_bits(shader_, x) == splat_bits(shader_, one)) return {};
    const Id reciprocal = math(FDiv, {one, y});
    return corrected(math, math(FMul, {x, reciprocal}), x, y, [&] { return reciprocal; });
  }

  Id square_root(Math& math, Id x) const {
    const Id inverse = math(InverseSqrt, {x});
    const Id guess = math(FDiv, {math.real(x, 1), inverse});
    const Id root = corrected(math, guess, x, guess, [&] { return math(FMul, {inverse, math.real(x, 0.5)}); });
    return math(Select, {math(FOrdEqual, {x, math.real(x, 0)}), x, root});
  }

  // No step rounds, so it holds in every rounding mode.
  static Id round_to_even(Math& math, Id x) {
    math.require_exact_steps();
    const Id zero = math.real(x, 0);
    const Id half = math.real(x, 0.5);
    const Id magnitude = math(FAbs, {x});
    const Id below = math(Floor, {magnitude});
    const Id rest = math(FSub, {magnitude, below});
    const Id halved = math(FMul, {below, half});
    const Id is_odd = math(FOrdNotEqual, {halved, math(Floor, {halved})});
    const Id rises =
        math(Select, {is_odd, math(FOrdGreaterThanEqual, {rest, half}), math(FOrdGreaterThan, {rest, half})});
    const Id whole = math(Select, {rises, math(FAdd, {below, math.real(x, 1)}), below});
    const Id with_sign = math(Select, {math(FOrdLessThan, {x, zero}), math(FNegate, {whole}), whole});
    return math(Select, {math(FOrdEqual, {x, zero}), x, with_sign});
  }

  Id expand(Math& math, const Inst& inst) const {
    const Id x = inst.operand(0);
    const Id y = inst.operand(inst.operands().size() > 1 ? 1 : 0);
    const auto real = [&](double value) { return math.real(x, value); };
    if (in_family(inst.op, Family::FloatTest)) math.require_exact_steps();
    if (in_family(inst.op, Family::BitField))
      return is_vector(shader_, inst.type) ? lane_by_lane(math, inst) : expand_bit_field(math, inst);
    if (in_family(inst.op, Family::BitScan)) return expand_bit_scan(math, inst);
    switch (inst.op) {
      case Fma: return math(FAdd, {math(FMul, {x, y}), inst.operand(2)});
      case FSub: return math(FAdd, {x, math(FNegate, {y})});
      case FNegate: return math(FMul, {x, real(-1)});
      case FDiv: return divide(math, x, y);
      case FMod:
      case FRem: return math(FSub, {x, math(FMul, {y, math(inst.op == FMod ? Floor : Trunc, {math(FDiv, {x, y})})})});
      case Sqrt: return square_root(math, x);
      case Ceil: return math(FNegate, {math(Floor, {math(FNegate, {x})})});
      case Trunc: return math(Select, {math(FOrdLessThan, {x, real(0)}), math(Ceil, {x}), math(Floor, {x})});
      case RoundEven: return round_to_even(math, x);
      case IsNan: return math(FUnordNotEqual, {x, x});
      case IsInf:
        return math(FOrdEqual, {math(FAbs, {x}), math.integer(x, infinity_bits(bit_width(shader_, math.type_of(x))))});
      case ISub: return math.typed(IAdd, inst.type, {x, math(SNegate, {y})});
      case SNegate: return math.typed(IAdd, inst.type, {math(Not, {x}), math.integer(x, 1)});
      case UMin:
      case UMax:
      case SMin:
      case SMax: return expand_min_max(math, inst);
      case IAddCarry:
      case ISubBorrow: return expand_carry(math, inst);
      case UMulExtended:
      case SMulExtended: return expand_full_product(math, inst);
      default: return expand_division(math, inst);
    }
  }

  Shader& shader_;
  SmallVector<Op, 64> lacked_;
  SideTable<uint32_t> uses_;
};

}  // namespace

// Fusing goes first, while a subtraction is still one op. Formulas then bring products and sums of their own.
bool late_algebra(PassContext& context, Id function, const LoweringOptions::LateAlgebra& options) {
  LateAlgebra algebra(context.shader, options);
  bool progress = options.fuse && algebra.fuse_all(function);
  while (algebra.expand_all(function)) {
    progress = true;
    if (!options.fuse || !algebra.fuse_all(function)) break;
  }
  return progress;
}

}  // namespace sheen
