// Unrolls a counted loop completely if it is no longer so, if it asks for that and grows within a budget, or if it
// indexes local handles, which have to be traced to their variables. The rest keep their hints: drivers unroll them
// better, since they know their registers.
#include <algorithm>

#include "analysis/continue_scope.h"
#include "analysis/growth.h"
#include "analysis/memory.h"
#include "analysis/trip_count.h"
#include "ir/walk.h"
#include "passes/edit/clone.h"
#include "passes/edit/reroute.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t most_trips_unasked = 16;
constexpr size_t largest_unrolled_by_choice = 16384;
constexpr size_t most_growth_on_request = 128;
constexpr size_t loop_overhead = 3;  // its merge instruction and branches

struct Estimate {
  size_t size = 0;
  size_t size_of_a_copy = 0;  // once what depends only on the counters is folded
  bool indexes_handles = false;
  bool merges_handles = false;
  bool holds_loop = false;
};

class Unroller {
 public:
  static constexpr bool visits_only_outline = true;

  Unroller(PassContext& context, const Unrolling& options)
      : context_(context), shader_(context.shader), cloner_(shader_), options_(options) {}

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    return progress_;
  }

  void visit(Id /*id*/) {}

  void leave(Id construct) {
    const Inst& inst = shader_[construct];
    if (inst.op != Op::Loop || !loop_repeats(shader_, construct) || !may_count_trips(shader_, construct)) return;
    const Estimate estimate = estimate_size(construct);
    const bool is_forbidden = asks_for(inst, spv::LoopControlMask::DontUnroll);
    const bool is_wanted = asks_for(inst, spv::LoopControlMask::Unroll) && !is_forbidden;
    size_t affordable = std::min<size_t>(room() / estimate.size, limits::unrolled_trips);
    if (!estimate.indexes_handles && !(is_wanted && options_.any_size)) {
      if (is_forbidden || (estimate.merges_handles && !is_wanted)) return;
      // Copies of an inner loop would save only the few branches around it.
      const bool may_grow = is_wanted && options_.may_grow && !context_.prefer_size && !estimate.holds_loop;
      const size_t growth = may_grow ? most_growth_on_request : 0;
      affordable = std::min({affordable, largest_unrolled_by_choice / estimate.size,
                             (estimate.size + loop_overhead + growth) / std::max<size_t>(estimate.size_of_a_copy, 1),
                             size_t{is_wanted ? limits::unrolled_trips : most_trips_unasked}});
    }
    const std::optional<TripCount> count = count_trips(shader_, construct, static_cast<uint32_t>(affordable));
    if (count) unroll(construct, *count);
  }

 private:
  size_t room() const {
    constexpr size_t total = limits::instructions_after_unrolling;
    return std::min(limits::unrolled_size, total - std::min<size_t>(total, shader_.id_bound()));
  }

  bool is_known(Id value) const { return is_known_constant(shader_, value) || known_.get(value) == stamp_; }

  // Counters are guessed from their first values; a wrong guess only costs size.
  Estimate estimate_size(Id loop) {
    const Id body = body_of(shader_, loop);
    ++stamp_;
    const std::span<const Id> next_values = edge_values(shader_[terminator_of(shader_, body)]);
    for (size_t index = 0; const Id param : params_of(shader_, body)) {
      Inst& step = shader_[next_values[index]];
      shader_.resolve_operands(step);
      const bool is_counter = step.has(Trait::Componentwise) && std::ranges::all_of(step.operands(), [&](Id operand) {
                                return operand == param || is_known_constant(shader_, operand);
                              });
      if (is_known(shader_[body].operand(index++)) && is_counter) known_[param] = stamp_;
    }
    Estimate estimate;
    for (const Id param : params_of(shader_, loop)) {
      estimate.merges_handles |= !type_allows(shader_, shader_.type_of(param), TypeUse::Merge);
    }
    const size_t param_count = next_values.size();
    for_each_in_block(shader_, body, [&](Id id) {
      const Inst& inst = shader_[id];
      if (inst.op == Op::Block || inst.has(Trait::Weak)) return;
      estimate.holds_loop |= inst.op == Op::Loop;
      if (++estimate.size > param_count && id != terminator_of(shader_, body) && !folds(id, estimate))
        ++estimate.size_of_a_copy;
    });
    return estimate;
  }

  bool folds(Id id, Estimate& estimate) {
    const Inst& inst = shader_[id];
    const auto are_known = [&](std::span<const Id> values) {
      return std::ranges::all_of(values, [&](Id value) { return is_known(value); });
    };
    if (is_conditional_exit(inst.op)) return is_known(exit_condition(inst));
    if (inst.op == Op::If) return is_known(condition_of(inst));
    if (inst.op == Op::Load || inst.op == Op::Store) return promoted_.get(pointer_of(inst)) == stamp_;
    if (is_access_chain(inst.op)) {
      if (mode_of(shader_, id) != Mode::Function || !are_known(indices_of(inst))) return false;
      estimate.indexes_handles |=
          shader_.contents(pointee_type(shader_, inst.type)).any(Content::Handle | Content::LogicalPointer) &&
          !is_object(pointee_type(shader_, inst.type));
      promoted_[id] = stamp_;
      return true;
    }
    if (!inst.type || inst.op == Op::Param || inst.op == Op::Variable ||
        inst.has(Trait::Reads | Trait::Writes | Trait::Convergent) || !are_known(inst.operands()))
      return false;
    known_[id] = stamp_;
    return true;
  }

  // Opaque types that do live in local variables.
  bool is_object(Id type) const {
    return shader_.op(type) == Op::TypeRayQueryKHR || shader_.op(type) == Op::TypeHitObjectNV ||
           shader_.op(type) == Op::TypeHitObjectEXT;
  }

  // The loop becomes a scope for its other exits. The copies go before the original, which serves for the last, partial
  // iteration.
  void unroll(Id loop, const TripCount& count) {
    const Id body = body_of(shader_, loop);
    const Id back_edge = terminator_of(shader_, body);
    const Id first = after_params(shader_, body);
    for (uint32_t trip = 0; trip < count.trips; ++trip) {
      for (size_t index = 0; const Id param : params_of(shader_, body))
        cloner_.map(param, shader_[body].operand(index++));
      cloner_.clone_range(first, back_edge, first);
      SmallVector<Id> next_values;
      for (const Id value : edge_values(shader_[back_edge])) next_values.push_back(cloner_.mapped(value));
      std::ranges::copy(next_values, shader_[body].operands().begin());
    }
    const Inst& test = shader_[count.test];
    Builder(shader_, count.test).exit(loop, edge_values(test));
    truncate_block(shader_, count.test);
    loop_to_scope(shader_, loop);
    progress_ = true;
  }

  PassContext& context_;
  Shader& shader_;
  Cloner cloner_;
  Unrolling options_;  // where a loop asks to be unrolled
  SideTable<uint32_t> known_;
  SideTable<uint32_t> promoted_;
  uint32_t stamp_ = 0;
  bool progress_ = false;
};

}  // namespace

bool unroll_loops(PassContext& context, Id function, const Unrolling& options) {
  return context.analyses.inventory(function).holds(Op::Loop) && Unroller(context, options).run(function);
}

}  // namespace sheen
