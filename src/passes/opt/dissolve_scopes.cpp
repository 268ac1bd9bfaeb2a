// Replaces scopes, which is what early returns become, with plain ifs where the same code can be nested instead:
//
//   scope { A; if c { B; exit }; C; exit }   =>   A; if c { B } else { C }
//
// Drivers turn a scope that stays into a loop that runs once, and then cannot unroll a loop around it. So inside a loop
// a scope goes even where that takes a flag.
//
// Each step makes the scope smaller, so it may stop anywhere.
#include <algorithm>
#include <vector>

#include "analysis/shared_accesses.h"
#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/edit/reroute.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// Every level of nesting has its own branches and Params, and drivers limit the depth.
constexpr size_t most_nested_exits = 8;
// A conditional exit is one instruction, and an if three and its Params.
constexpr size_t most_nested_conditional_exits = 2;
// Each if that passes a flag on is searched for exits again.
constexpr size_t most_flagged_ifs = 16;
// The levels that each scope adds sum up along a chain of inlined calls.
constexpr size_t deepest_dissolved = limits::nesting_depth / 2;

class ScopeDissolver {
 public:
  static constexpr bool visits_only_outline = true;

  explicit ScopeDissolver(Shader& shader) : shader_(shader), memory_(shader) {}

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    for (const Id scope : scopes_) {
      current_ = spans_.get(scope);
      flagged_ifs_ = 0;
      for (pending_.assign(1, {scope, exit_counts_.get(scope)}); !pending_.empty();) shrink(take_last(pending_));
      deepen(current_.outer_scope, current_.deepest);
    }
    return progress_;
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Construct)) {
      ++count_;
      const Id parent = open_.empty() ? Id{} : open_.back();
      open_.push_back(id);
      spans_[id] = {.order = count_,
                    .outermost_target = count_,
                    .deepest = static_cast<uint32_t>(open_.size()),
                    .outer_scope = parent && shader_.op(parent) == Op::Scope ? parent : spans_.get(parent).outer_scope,
                    .is_in_loop = inst.op == Op::Loop || spans_.get(parent).is_in_loop};
      deepen(spans_.get(id).outer_scope, spans_.get(id).deepest);
    } else if (is_exit(inst.op)) {
      reach(open_.back(), spans_.get(construct_of(shader_, exit_label(inst))).order);
      if (shader_.op(exit_label(inst)) == Op::Scope) ++exit_counts_[exit_label(inst)];
    }
  }

  void leave(Id construct) {
    open_.pop_back();
    if (!open_.empty()) reach(open_.back(), spans_.get(construct).outermost_target);
    if (shader_.op(construct) == Op::Scope) scopes_.push_back(construct);
  }

 private:
  struct Span {
    uint32_t order = 0;
    uint32_t outermost_target = 0;  // the order of the outermost construct that an exit inside names; 0 if not known
    uint32_t deepest = 0;           // for a scope, a bound on how deep anything in it lies in the function
    Id outer_scope;
    bool is_in_loop = false;
  };
  struct Job {
    Id scope;
    size_t exit_count;
  };

  void reach(Id construct, uint32_t target) {
    Span& span = spans_[construct];
    span.outermost_target = std::min(span.outermost_target, target);
  }

  void deepen(Id scope, uint32_t depth) {
    if (scope) spans_[scope].deepest = std::max(spans_.get(scope).deepest, depth);
  }

  bool leaves(Id id, Id scope) {
    const Inst& inst = shader_[id];
    if (is_exit(inst.op)) return shader_.resolve(exit_label(inst)) == scope;
    return inst.has(Trait::Construct) && spans_.get(id).outermost_target <= current_.order &&
           !exits_within(shader_, id, scope).empty();
  }

  void shrink(const Job& job) {
    const Id scope = job.scope;
    const Id body = body_of(shader_, scope);
    Id first = shader_[body].next;
    while (!shader_[first].has(Trait::Terminator) && !leaves(first, scope)) first = shader_[first].next;
    if (first != next_code(shader_, body)) {
      shader_.move_before(scope, shader_[body].next, shader_[first].prev);
      progress_ = true;
    }
    Inst& inst = shader_[first];
    shader_.resolve_operands(inst);
    if (inst.has(Trait::Terminator)) {
      if (leaves(first, scope)) inline_scope(shader_, scope);
      progress_ |= shader_[scope].removed();
    } else if (scope_kind(shader_[scope]) == ScopeKind::Continue || job.exit_count > most_nested_exits + 1 ||
               current_.deepest >= deepest_dissolved) {
      return;
    } else if (is_conditional_exit(inst.op)) {
      if (current_.is_in_loop || job.exit_count <= most_nested_conditional_exits + 1) nest_after_exit(job, first);
    } else if (inst.op == Op::If) {
      nest_in_arms(job, first);
    } else {
      stop_at_construct(job, first);
    }
  }

  // Gives a block's contents a scope of their own, for the exits that named `from`.
  void enclose(Id block, Id from, Id to) {
    const std::vector<Id> exits = exits_in_block(shader_, block, from);
    if (exits.empty()) return;
    const Id last = terminator_of(shader_, block);
    if (exits.size() == 1 && exits[0] == last) {
      exit_label(shader_[last]) = to;
      return;
    }
    const Id first = shader_[block].next;
    Builder builder(shader_, block);
    const Id inner = builder.make_scope();
    ++current_.deepest;
    shader_.move_before(body_of(shader_, inner), first, last);
    SmallVector<Id> results;
    for (const Id param : params_of(shader_, from))
      results.push_back(builder.param(shader_.type_of(param), shader_[param].flags));
    builder.exit(to, results);
    for (const Id exit : exits) exit_label(shader_[exit]) = inner;
    pending_.push_back({inner, exits.size()});
  }

  // The if takes the scope's place and its Params, and by now holds all its exits.
  void replace_scope(Id scope, Id branch) {
    reach(branch, spans_.get(scope).outermost_target);
    for (const Id arm : blocks_of(shader_[branch])) enclose(arm, scope, branch);
    shader_.move_before(scope, shader_[body_of(shader_, scope)].next, branch);
    shader_.remove(scope);
    progress_ = true;
  }

  void nest_after_exit(const Job& job, Id exit) {
    const Inst& inst = shader_[exit];
    Builder builder(shader_, exit);
    const Id branch = builder.make_if(exit_condition(inst));
    set_weights(shader_, branch, weights_of(inst));
    const size_t taken = inst.op == Op::ExitIf ? 1 : 2;
    builder.move_to(shader_[branch].operand(taken));
    builder.exit(job.scope, edge_values(inst));
    shader_.move_before(shader_[branch].operand(3 - taken), inst.next,
                        terminator_of(shader_, body_of(shader_, job.scope)));
    shader_.remove(exit);
    replace_scope(job.scope, branch);
  }

  // The arm that leaves is written before what follows the if. An else would come to stand after it.
  bool loses_order(Id branch, Id own_exit) {
    const Inst& inst = shader_[branch];
    if (terminator_of(shader_, then_block(inst)) != own_exit) return false;
    const SharedAccesses first = shared_accesses_from(shader_, memory_, shader_[else_block(inst)].next);
    return first.any() && first.conflict_with(shared_accesses_from(shader_, memory_, inst.next));
  }

  void nest_in_arms(const Job& job, Id branch) {
    const Id scope = job.scope;
    const std::vector<Id> own_exits = exits_within(shader_, branch, branch);
    const auto ends_arm = [&](Id exit) {
      return std::ranges::any_of(blocks_of(shader_[branch]),
                                 [&](Id arm) { return terminator_of(shader_, arm) == exit; });
    };
    if (leads_straight_to(shader_, branch, scope)) {
      std::vector<Id> exits = own_exits;
      reroute_exits(shader_, branch, scope, {}, exits);
      for (const Id exit : own_exits) exit_label(shader_[exit]) = scope;
    } else if (own_exits.size() == 1 && ends_arm(own_exits[0]) && !loses_order(branch, own_exits[0])) {
      replace_params(shader_, branch, edge_values(shader_[own_exits[0]]));
      shader_.move_before(own_exits[0], shader_[branch].next, terminator_of(shader_, body_of(shader_, scope)));
      shader_.remove(own_exits[0]);
    } else {
      if (current_.is_in_loop && flagged_ifs_ < most_flagged_ifs && std::ranges::all_of(own_exits, ends_arm))
        stop_at_branch(job, branch);
      return;
    }
    replace_scope(scope, branch);
  }

  // The exits now leave only the if, with a flag that skips the rest of the scope.
  void stop_at_branch(const Job& job, Id branch) {
    ++flagged_ifs_;
    stop_at_construct(job, branch);
    for (const Id arm : blocks_of(shader_[branch])) enclose(arm, branch, branch);
  }

  // SPIR-V has to stop at the end of a loop or switch anyway.
  void stop_at_construct(const Job& job, Id construct) {
    const std::vector<Id> exits = exits_within(shader_, construct, job.scope);
    std::vector<Id> own_exits = exits_within(shader_, construct, construct);
    const bool replaces_exit =
        leads_straight_to(shader_, construct, job.scope) && shader_.op(next_code(shader_, construct)) == Op::Exit;
    reroute_exits(shader_, construct, job.scope, exits, own_exits);
    pending_.push_back({job.scope, job.exit_count - exits.size() + (replaces_exit ? 0 : 1)});
    progress_ = true;
  }

  Shader& shader_;
  MemoryModel memory_;
  SideTable<Span> spans_;
  SideTable<uint32_t> exit_counts_;
  std::vector<Id> open_;
  std::vector<Id> scopes_;  // inner ones first
  std::vector<Job> pending_;
  uint32_t count_ = 0;
  Span current_;            // of the scope being dissolved
  size_t flagged_ifs_ = 0;  // likewise
  bool progress_ = false;
};

}  // namespace

bool dissolve_scopes(PassContext& context, Id function) {
  return context.analyses.inventory(function).holds(Op::Scope) && ScopeDissolver(context.shader).run(function);
}

}  // namespace sheen
