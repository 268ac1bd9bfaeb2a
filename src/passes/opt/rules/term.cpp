#include "passes/opt/rules/term.h"

#include <algorithm>
#include <cmath>

#include "ir/constants.h"
#include "ir/eval/evaluate.h"
#include "ir/types.h"

namespace sheen::rules {
namespace {

void merge_equal_lanes(Term& term) {
  if (std::count(term.bits.begin(), term.bits.begin() + term.lanes, term.bits[0]) == term.lanes) term.lanes = 1;
}

// With relaxed precision, a device may hold the constant in 16 bits.
bool is_normal(const Term& term, uint32_t width, bool relaxed) {
  return std::all_of(term.bits.begin(), term.bits.begin() + term.lanes, [&](uint64_t bits) {
    const uint32_t held = relaxed ? 16 : width;
    const uint64_t exponent = from_double(to_double(bits, width), held) & infinity_bits(held);
    return exponent != 0 && exponent != infinity_bits(held);
  });
}

Term float_bound(const Shader& shader, const Term& of, Query query) {
  const FloatRange range = float_range(shader, of.id);
  if (range.may_be_nan) return {};
  return constant_term(of.element, literal_bits(shader, of.element, query == Query::Low ? range.low : range.high));
}

}  // namespace

Term bound_term(const Shader& shader, const Binding& binding) {
  const Inst& inst = shader[binding.value];
  Term term{.element = scalar_type(shader, inst.type),
            .lanes = static_cast<uint8_t>(lane_count(shader, inst.type)),
            .spread = static_cast<uint8_t>(binding.spread),
            .id = binding.value};
  if (!is_known_constant(shader, binding.value)) return term;
  for (size_t lane = 0; lane < term.lanes; ++lane) {
    const std::optional<uint64_t> bits = scalar_bits(shader, term.lanes == 1 ? binding.value : inst.operand(lane));
    if (!bits) return term;
    term.bits[lane] = *bits;
  }
  term.is_constant = true;
  merge_equal_lanes(term);
  return term;
}

Term fold_terms(const Shader& shader, Op op, Id element, std::span<const Term> operands) {
  Term result = constant_term(element, 0);
  for (const Term& operand : operands) {
    result.lanes = std::max(result.lanes, operand.lanes);
    result.spread = std::max(result.spread, operand.spread);
  }
  const uint32_t width = bit_width(shader, operands[0].element);
  const uint32_t b_width = bit_width(shader, operands[operands.size() > 1 ? 1 : 0].element);
  const uint32_t result_width = bit_width(shader, element);
  for (size_t lane = 0; lane < result.lanes; ++lane) {
    const auto input = [&](size_t index) { return index < operands.size() ? operands[index].lane(lane) : 0; };
    const Lane out = evaluate_lane(op, shader.op(operands[0].element) == Op::TypeFloat,
                                   {input(0), input(1), input(2), input(3), width, b_width, result_width});
    if (!out.defined || (shader.op(element) == Op::TypeFloat && is_nan(out.bits, result_width))) return {};
    result.bits[lane] = out.bits;
  }
  merge_equal_lanes(result);
  return result;
}

const KnownBits& Oracle::bits_of(Id value) {
  if (!last_bits_ || last_asked_ != value) last_bits_ = known_bits(shader_, value);
  last_asked_ = value;
  return *last_bits_;
}

Term Oracle::answer(Query query, Id element, std::span<const Term> arguments) {
  const auto truth = [&](bool value) { return constant_term(element, value ? 1 : 0); };
  if (query == Query::SelectsByScalar) return truth(shader_.version >= spirv_version(1, 4));
  const Term& of = arguments[0];
  switch (query) {
    case Query::Width: return constant_term(element, literal_bits(shader_, element, bit_width(shader_, of.element)));
    case Query::MayBeSet: return constant_term(of.element, bits_of(of.id).may_be_set);
    case Query::SurelySet: return constant_term(of.element, bits_of(of.id).surely_set);
    case Query::Most: return constant_term(of.element, bits_of(of.id).most);
    case Query::Low:
    case Query::High: return float_bound(shader_, of, query);
    case Query::NotNegative:
      if (is_float(shader_, of.element)) return truth(float_range(shader_, of.id).low >= 0);
      return truth(bits_of(of.id).most < sign_bit(bit_width(shader_, of.element)));
    case Query::IsNormal:
      return truth(of.is_constant && is_normal(of, bit_width(shader_, of.element), match_.all_relaxed));
    case Query::IsUniform: return truth(of.lanes == 1);
    case Query::Narrower: return truth(bit_width(shader_, of.element) < bit_width(shader_, arguments[1].element));
    default: return {};
  }
}

}  // namespace sheen::rules
