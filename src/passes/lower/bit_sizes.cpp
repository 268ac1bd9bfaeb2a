// Does arithmetic on narrow numbers in wider ones. Narrow values are then only moved and converted.
#include <algorithm>

#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/op_filter.h"
#include "support/error.h"

namespace sheen {
namespace {

using enum Op;

bool reads_signs(Op op) {
  constexpr Op listed[] = {SDiv,
                           SRem,
                           SMod,
                           ShiftRightArithmetic,
                           SLessThan,
                           SLessThanEqual,
                           SGreaterThan,
                           SGreaterThanEqual,
                           SAbs,
                           SSign,
                           SMin,
                           SMax,
                           SClamp,
                           FindSMsb,
                           SMulExtended,
                           ConvertSToF,
                           Ldexp,
                           GroupNonUniformSMin,
                           GroupNonUniformSMax};
  return std::ranges::count(listed, op) != 0;
}

bool is_collective(Op op) {
  return in_family(op, Family::Broadcast | Family::Shuffle | Family::Reduction) || op == GroupNonUniformAllEqual;
}

// FmaKHR would round twice, which it promises not to do.
bool can_widen(const Inst& inst) {
  if (inst.op == UConvert || inst.op == SConvert || inst.op == FConvert || inst.op == Select || inst.op == FmaKHR)
    return false;
  if (inst.flags.any(Flag::FloatMode)) return false;
  return inst.has(Trait::Componentwise) || inst.op == VectorTimesScalar || is_collective(inst.op) ||
         in_family(inst.op, Family::Geometry | Family::BitField | Family::Extended | Family::Derivative);
}

class Widener {
 public:
  Widener(Shader& shader, const LoweringOptions::BitSizes& options)
      : shader_(shader), options_(options), filter_(options.only, options.except) {}

  Id rewrite(Math& math, const Inst& inst) {
    if (!can_widen(inst) || !filter_.admits(inst.op)) return {};
    const bool gives_pair = in_family(inst.op, Family::Extended);
    const Id type = gives_pair ? shader_.type_of(inst.operand(0)) : inst.type;
    if (!holds_numbers(type)) return {};
    // The other operands of a subgroup operation say which invocations take part.
    const Ids data = is_collective(inst.op) ? inst.operands().subspan(1, 1) : inst.operands();
    bool is_narrow = wide_type(type) != type;
    for (const Id operand : data) {
      if (!holds_numbers(shader_.type_of(operand))) return {};
      is_narrow |= wide_type(shader_.type_of(operand)) != shader_.type_of(operand);
    }
    if (!is_narrow) return {};

    SmallVector<Id> operands(inst.operands());
    const size_t first = is_collective(inst.op) ? 1 : 0;
    for (size_t index = 0; index < data.size(); ++index)
      operands[first + index] =
          convert(math, wide_type(shader_.type_of(data[index])), data[index], reads_signs(inst.op));
    if (gives_pair) return narrow_pair(math, inst, operands[0], operands[1]);
    const Id wide = math.emit(inst.op, wide_type(type), operands, inst.literals(), inst.flags - wrap_flags);
    return convert(math, type, corrected(math, inst, wide), is_signed(shader_, type));
  }

 private:
  bool holds_numbers(Id type) const {
    return is_scalar(shader_, scalar_type(shader_, type)) && !shader_.contents(type).any(Content::Exotic);
  }

  Id wide_type(Id type) const {
    const uint32_t least = is_int(shader_, type) ? options_.least_int_bits : options_.least_float_bits;
    if (is_bool(shader_, type) || bit_width(shader_, type) >= least) return type;
    const Id scalar =
        is_int(shader_, type) ? int_type(shader_, least, is_signed(shader_, type)) : float_type(shader_, least);
    return vector_type(shader_, scalar, lane_count(shader_, type));
  }

  Id convert(Math& math, Id type, Id value, bool with_sign) const {
    if (shader_.type_of(value) == type) return value;
    return is_int(shader_, type) ? math.resize(type, value, with_sign) : math.typed(FConvert, type, {value});
  }

  // For the ops whose wide result does not end in the narrow one.
  Id corrected(Math& math, const Inst& inst, Id wide) const {
    const uint32_t width = bit_width(shader_, inst.type);
    if (inst.op == BitReverse)
      return math(ShiftRightLogical, {wide, math.integer(wide, options_.least_int_bits - width)});
    // An exclusive scan starts with the largest or the smallest number.
    const auto starts = [&](Op op) {
      return inst.op == op && static_cast<spv::GroupOperation>(inst.literal(0)) != spv::GroupOperation::Reduce;
    };
    if (starts(GroupNonUniformSMin)) return math(SMin, {wide, math.integer(wide, low_mask(width - 1))});
    if (starts(GroupNonUniformSMax)) return math(SMax, {wide, math.integer(wide, ~low_mask(width - 1))});
    return wide;
  }

  // The wide result holds both halves.
  Id narrow_pair(Math& math, const Inst& inst, Id x, Id y) const {
    const Id type = shader_.type_of(inst.operand(0));
    const bool multiplies = inst.op == UMulExtended || inst.op == SMulExtended;
    const Id whole = math(multiplies ? IMul : inst.op == IAddCarry ? IAdd : ISub, {x, y});
    const uint32_t shift = inst.op == ISubBorrow ? options_.least_int_bits - 1 : bit_width(shader_, type);
    const Id high = math(ShiftRightLogical, {whole, math.integer(whole, shift)});
    return math.construct(inst.type, {math.resize(type, whole, false), math.resize(type, high, false)});
  }

  Shader& shader_;
  const LoweringOptions::BitSizes& options_;
  OpFilter filter_;
};

}  // namespace

bool lower_bit_sizes(PassContext& context, Id function, const LoweringOptions::BitSizes& options) {
  if (options.least_int_bits != 8 && options.least_int_bits != 16 && options.least_int_bits != 32)
    fail("the narrowest integers must have 8, 16 or 32 bits, not {}", options.least_int_bits);
  if (options.least_float_bits != 16 && options.least_float_bits != 32)
    fail("the narrowest floats must have 16 or 32 bits, not {}", options.least_float_bits);
  Widener widener(context.shader, options);
  return rewrite_instructions(context.shader, function,
                              [&](Math& math, const Inst& inst) { return widener.rewrite(math, inst); });
}

}  // namespace sheen
