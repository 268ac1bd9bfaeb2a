// Finds the rule for an instruction. Most instructions match none, so the classes of two operands sieve the
// candidates, and a signature filters the rest.
#include <bit>
#include <optional>
#include <utility>

#include "passes/opt/rules/replace.h"

namespace sheen {
namespace rules {
namespace {

// Only a hint: it looks at one lane, and at no type.
uint64_t constant_class(const Shader& shader, const Inst& constant) {
  const bool composite = constant.op == Op::ConstantComposite && !constant.operands().empty();
  const Inst& lane = composite ? shader[constant.operand(0)] : constant;
  if (lane.op == Op::ConstantFalse) return signature::zero;
  if (lane.op == Op::ConstantTrue) return signature::one;
  if (lane.op != Op::Constant) return signature::constant;
  // Integers and floats of every width.
  switch (lane.literals().front() | lane.literals().back()) {
    case 0: return signature::zero;
    case 1:
    case 0x3C00:
    case 0x3F800000:
    case 0x3FF00000: return signature::one;
    case 0xFF:
    case 0xFFFF:
    case 0xFFFFFFFF:
    case 0x8000:
    case 0x80000000:
    case 0xBC00:
    case 0xBF800000:
    case 0xBFF00000: return signature::negative;
    default: return signature::constant;
  }
}

uint64_t class_of(const Shader& shader, const Inst& inst) {
  const uint64_t op_class = op_classes[static_cast<size_t>(inst.op)];
  return op_class == signature::constant ? constant_class(shader, inst) : op_class;
}

template <size_t... Pair>
uint64_t equal_pairs(const std::array<Id, signature::place_count>& places, std::index_sequence<Pair...> /*pairs*/) {
  using signature::pairs;
  return ((places[pairs[Pair][0]] == places[pairs[Pair][1]] ? signature::pair_bit(Pair) : 0) | ...);
}

uint64_t signature_of(const Shader& shader, const Inst& inst) {
  std::array<Id, signature::place_count> places;
  uint64_t found = 0;
  const auto note = [&](size_t place, Id id) {
    const uint64_t value = class_of(shader, shader[id]);
    places[place] = id;
    found |= signature::field(place, value);
    return value != 0 && value < signature::constant;
  };
  for (size_t outer = 0; outer < std::min<size_t>(inst.operands().size(), 3); ++outer) {
    if (!note(outer, inst.operand(outer)) || outer == 2) continue;
    const Inst& operand = shader[inst.operand(outer)];
    for (size_t inner = 0; inner < std::min<size_t>(operand.operands().size(), 2); ++inner)
      note(signature::inner_place(outer, inner), operand.operand(inner));
  }
  return found | equal_pairs(places, std::make_index_sequence<signature::pairs.size()>());
}

[[gnu::noinline]] Id try_rule(Rewriter& rewriter, const Rule& rule, Id id) {
  Match match{id};
  return match_pattern(rewriter, rule, match) ? build_replacement(rewriter, rule, match) : Id{};
}

}  // namespace

Applied apply_best_rule(Rewriter& rewriter, Id id) {
  const Shader& shader = rewriter.shader();
  const Inst& inst = shader[id];
  const auto op = static_cast<size_t>(viewed_op(inst));
  const size_t first = first_rule[op];
  const size_t end = first_rule[op + 1];
  if (first == end) return {};
  const uint64_t left = class_of(shader, shader[inst.operand(0)]);
  const uint64_t right = inst.operands().size() > 1 ? class_of(shader, shader[inst.operand(1)]) : 0;
  const bool same = inst.operands().size() > 1 && inst.operand(0) == inst.operand(1);
  std::optional<uint64_t> found;
  for (size_t base = first / 64 * 64; base < end; base += 64) {
    const signature::Sieve& sieve = sieves[base / 64];
    uint64_t possible = sieve.by_class[0][left] & sieve.by_class[1][right];
    if (base < first) possible &= ~uint64_t{0} << (first - base);
    if (!same) possible &= sieve.if_distinct;
    if (!inst.flags.any(fast_math_requests)) possible &= sieve.without_fast_math;
    for (uint64_t rest = possible; rest != 0; rest &= rest - 1) {
      const size_t index = base + std::countr_zero(rest);
      if (index >= end) return {};
      if (!found) found = signature_of(shader, inst);
      if ((*found & filters[index].mask) != filters[index].wanted) continue;
      if (const Id value = try_rule(rewriter, all_rules[index], id)) return {value, &all_rules[index]};
    }
  }
  return {};
}

}  // namespace rules

Id apply_rules(Rewriter& rewriter, Id id) {
  if (const Id value = rules::absorb_sign_casts(rewriter, id)) return value;
  return rules::apply_best_rule(rewriter, id).value;
}

}  // namespace sheen
