#include "passes/opt/rules/match.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/opt/rules/typing.h"
#include "support/bits.h"

namespace sheen::rules {
namespace {

// Most attempts fail on ops or names, so those are compared first, and types, constants and flags only afterwards.
class Matcher {
 public:
  Matcher(Rewriter& rewriter, const Rule& rule, Match& match)
      : rewriter_(rewriter), shader_(rewriter.shader()), rule_(rule), pattern_(&nodes[rule.pattern]), match_(match) {}

  bool run() {
    places_[0].id = match_.root;
    for (size_t index = 0; index < pattern_->size; ++index) {
      if (!has_shape(index)) return false;
    }
    places_[0].spread = lane_count(shader_, shader_.type_of(match_.root));
    places_[0].user_dies = true;
    for (size_t index = 0; index < pattern_->size; ++index) {
      if (!has_details(index)) return false;
    }
    // The replacement inherits a request, so one instruction's must not spread to another's arithmetic.
    return !(rule_.is_inexact || match_.any_flags.any(fast_math_requests)) || all_ask_for_fast_math();
  }

 private:
  // What stands where the pattern has a node. A node fills in the places of its children.
  struct Place {
    Id id;
    uint32_t spread;
    uint32_t mentions;  // by its user
    bool user_dies;
  };

  bool has_shape(size_t index) {
    const Node& node = pattern_[index];
    const Id id = places_[index].id;
    if (node.slot != Node::unnamed) {
      Id& bound = match_.bindings[node.slot].value;
      if (bound && bound != id) return false;
      bound = id;
    }
    if (node.kind == NodeKind::Variable) return true;
    const Inst& inst = shader_[id];
    if (node.kind != NodeKind::Op) return inst.has(Trait::Constant);
    if (viewed_op(inst) != node.op() || inst.operands().size() < node.arity) return false;
    for (size_t operand = 0, child = index + 1; operand < node.arity; ++operand, child += pattern_[child].size)
      places_[child].id = inst.operand(operand);
    return true;
  }

  bool has_details(size_t index) {
    const Node& node = pattern_[index];
    const Place& place = places_[index];
    if (!is_supported(shader_.type_of(place.id))) return false;
    if (node.slot != Node::unnamed) {
      uint32_t& spread = match_.bindings[node.slot].spread;
      if (spread != 0 && spread != place.spread) return false;
      spread = place.spread;
    }
    switch (node.kind) {
      case NodeKind::Literal: return is_literal(place.id, literals[node.code]);
      case NodeKind::Constant: return is_plain_constant(place.id);
      case NodeKind::Op: return node.op() == Op::Undef || accept_instruction(index);
      default: return true;
    }
  }

  bool accept_instruction(size_t index) {
    const Node& node = pattern_[index];
    const Place& place = places_[index];
    const Inst& inst = shader_[place.id];
    const bool one_use = index == 0 || rewriter_.has_one_use(place.id, place.mentions);
    if (inst.flags.any(static_cast<Flag>(rule_.forbidden)) || (node.one_use && !one_use)) return false;
    if (inst.op == Op::CompositeConstruct && !is_splat(inst)) return false;
    // What the constant folder left alone, it left for a reason.
    const bool unfolded = std::ranges::all_of(inst.operands(), [&](Id id) { return is_known_constant(shader_, id); });
    if (unfolded && inst.op != Op::Select) return false;

    const bool dies = place.user_dies && one_use && !node.kept;
    match_.saved += dies ? 1 : 0;
    match_.any_flags |= inst.flags;
    match_.all_relaxed &= inst.flags.any(Flag::RelaxedPrecision);
    const bool lanewise = is_lanewise(typing_of(node.op()));
    for (size_t child = index + 1; child < index + node.size; child += pattern_[child].size) {
      places_[child].spread = lanewise ? place.spread : lane_count(shader_, shader_.type_of(places_[child].id));
      places_[child].mentions = static_cast<uint32_t>(std::ranges::count(inst.operands(), places_[child].id));
      places_[child].user_dies = dies;
    }
    return true;
  }

  bool all_ask_for_fast_math() const {
    const auto holds_floats = [&](Id id) {
      return !is_int(shader_, shader_.type_of(id)) && !is_bool(shader_, shader_.type_of(id));
    };
    for (size_t index = 0; index < pattern_->size; ++index) {
      const Inst& inst = shader_[places_[index].id];
      if (pattern_[index].kind != NodeKind::Op || pattern_[index].arity == 0 || moves_bits(inst.op)) continue;
      const bool computes_floats = holds_floats(places_[index].id) || holds_floats(inst.operand(0));
      if (computes_floats && !inst.flags.any(fast_math_requests)) return false;
    }
    return true;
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
    return bits && *bits == literal_bits(shader_, scalar_type(shader_, type), literal);
  }

  bool is_plain_constant(Id id) const {
    const auto is_known = [&](Id lane) { return scalar_bits(shader_, lane).has_value(); };
    const Inst& inst = shader_[id];
    if (inst.op != Op::ConstantComposite) return is_known(id);
    return is_vector(shader_, inst.type) && std::ranges::all_of(inst.operands(), is_known);
  }

  Rewriter& rewriter_;
  const Shader& shader_;
  const Rule& rule_;
  const Node* pattern_;
  Match& match_;
  std::array<Place, max_pattern_size> places_;
};

}  // namespace

uint64_t literal_bits(const Shader& shader, Id scalar, double literal) {
  const uint32_t width = bit_width(shader, scalar);
  if (shader.op(scalar) == Op::TypeFloat) return from_double(literal, width);
  return static_cast<uint64_t>(static_cast<int64_t>(literal)) & low_mask(width);
}

bool match_pattern(Rewriter& rewriter, const Rule& rule, Match& match) { return Matcher(rewriter, rule, match).run(); }

}  // namespace sheen::rules
