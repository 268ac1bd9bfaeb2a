#include "opt/rules/match.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "opt/rules/typing.h"
#include "support/bits.h"

namespace sheen::rules {
namespace {

class Matcher {
 public:
  Matcher(const Rewriter& rewriter, const Rule& rule, Match& match)
      : rewriter_(rewriter), shader_(rewriter.shader()), forbidden_(static_cast<Flag>(rule.forbidden)), match_(match) {}

  // The recursion is as deep as the pattern.
  bool matches(const Node& node, Id id, uint32_t spread, bool user_dies) {
    const Inst& inst = shader_[id];
    switch (node.kind) {
      case NodeKind::Literal: return is_literal(id, literals[node.code]);
      case NodeKind::Constant: return is_plain_constant(id) && bind(node, id, spread);
      case NodeKind::Op: {
        if (viewed_op(inst) != node.op() || inst.flags.any(forbidden_)) return false;
        const bool one_use = id == match_.root || rewriter_.has_one_use(id);
        if (node.one_use && !one_use) return false;
        return matches_operands(node, inst, spread, user_dies && one_use && !node.kept) && bind(node, id, spread);
      }
      default: return bind(node, id, spread);
    }
  }

 private:
  bool matches_operands(const Node& node, const Inst& inst, uint32_t spread, bool dies) {
    if (inst.op == Op::Undef) return true;
    if (inst.op == Op::CompositeConstruct && !is_splat(inst)) return false;
    const bool lanewise = is_lanewise(typing_of(node.op()));
    const Node* child = &node + 1;
    for (const Id operand : inst.operands().first(node.arity)) {
      if (!matches(*child, operand, lanewise ? spread : lane_count(shader_, shader_.type_of(operand)), dies))
        return false;
      child += child->size;
    }
    match_.saved += dies ? 1 : 0;
    match_.any_flags |= inst.flags;
    match_.all_relaxed &= inst.flags.any(Flag::RelaxedPrecision);
    // What the constant folder left alone, it left for a reason.
    const bool unfolded = std::ranges::all_of(inst.operands(), [&](Id id) { return is_known_constant(shader_, id); });
    return is_supported(inst.type) && (!unfolded || inst.op == Op::Select);
  }

  bool bind(const Node& node, Id id, uint32_t spread) {
    if (node.slot == Node::unnamed) return true;
    Binding& binding = match_.bindings[node.slot];
    if (binding.value) return binding.value == id && binding.spread == spread;
    binding = {id, spread};
    return is_supported(shader_.type_of(id));
  }

  bool is_supported(Id type) const {
    return !shader_.contents(type).any(Content::Exotic) && lane_count(shader_, type) <= max_lanes;
  }

  bool is_splat(const Inst& inst) const {
    return is_vector(shader_, inst.type) && inst.operands().size() == lane_count(shader_, inst.type) &&
           std::ranges::all_of(inst.operands(), [&](Id lane) { return lane == inst.operand(0); });
  }

  bool is_literal(Id id, double literal) const {
    const std::optional<uint64_t> bits = splat_bits(shader_, id);
    const Id type = shader_.type_of(id);
    return bits && is_supported(type) && *bits == literal_bits(shader_, scalar_type(shader_, type), literal);
  }

  bool is_plain_constant(Id id) const {
    const auto is_known = [&](Id lane) { return scalar_bits(shader_, lane).has_value(); };
    const Inst& inst = shader_[id];
    if (inst.op != Op::ConstantComposite) return is_known(id);
    return is_vector(shader_, inst.type) && std::ranges::all_of(inst.operands(), is_known);
  }

  const Rewriter& rewriter_;
  const Shader& shader_;
  Flags forbidden_;
  Match& match_;
};

}  // namespace

uint64_t literal_bits(const Shader& shader, Id scalar, double literal) {
  const uint32_t width = bit_width(shader, scalar);
  if (shader.op(scalar) == Op::TypeFloat) return from_double(literal, width);
  return static_cast<uint64_t>(static_cast<int64_t>(literal)) & low_mask(width);
}

bool match_pattern(const Rewriter& rewriter, const Rule& rule, Match& match) {
  const uint32_t lanes = lane_count(rewriter.shader(), rewriter.shader().type_of(match.root));
  return Matcher(rewriter, rule, match).matches(nodes[rule.pattern], match.root, lanes, true);
}

}  // namespace sheen::rules
