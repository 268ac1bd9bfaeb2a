// Makes one branch of two, and has merge_arms.cpp and merge_cases.cpp look inside each:
//
//   if a { if b { X } }                              =>   if a && b { X }
//   if a { exit if b }                               =>   exit if a && b
//   if c { A } else { B }; if c { C } else { D }     =>   if c { A; C } else { B; D }
//
// The last loses the order of A before D and of B before C, so it needs other invocations not to see that order.
#include "passes/opt/merge_branches.h"

#include <algorithm>

#include "analysis/shared_accesses.h"
#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/edit/reroute.h"
#include "passes/opt/passes.h"
#include "passes/opt/speculation.h"

namespace sheen {
namespace {

constexpr size_t longest_gap = 16;
// The second of two ifs is walked again, so its size has to be bounded for a nest of them to stay linear.
constexpr uint32_t largest_appended_if = 512;

class BranchMerger {
 public:
  explicit BranchMerger(Shader& shader) : shader_(shader), memory_(shader), uniformity_(shader) {}

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    return progress_;
  }

  void enter_block(Id /*block*/) { open_accesses_.push_back({}); }

  void leave_block(Id block) {
    accesses_[block] = take_last(open_accesses_);
    if (!open_accesses_.empty()) open_accesses_.back() |= accesses_[block];
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    open_accesses_.back() |= shared_accesses(shader_, memory_, inst);
    if (!inst.has(Trait::Weak)) ++count_;
    if (is_exit(inst.op)) ++edges_[exit_label(inst)];
    if (inst.has(Trait::Construct)) starts_.push_back(count_);
  }

  void leave(Id construct) {
    const uint32_t size = count_ - starts_.back();
    starts_.pop_back();
    if (shader_.op(construct) == Op::Switch) progress_ |= merge_cases(shader_, memory_, edges_, construct);
    const std::optional<TwoWay> branch = as_two_way(construct);
    if (!branch) return;
    progress_ |= merge_arms(shader_, memory_, *branch);
    progress_ |= join_with_inner(*branch, 0) || join_with_inner(*branch, 1) ||
                 (size <= largest_appended_if && append_to_earlier(*branch));
  }

 private:
  std::optional<TwoWay> as_two_way(Id id) const {
    if (shader_.op(id) != Op::If || edges_.get(id) != 2) return {};
    TwoWay branch{id, {}};
    for (const size_t side : {0, 1}) {
      Inst& exit = shader_[branch.exits[side] = terminator_of(shader_, arm(id, side))];
      shader_.resolve_operands(exit);
      if (exit.op != Op::Exit || exit_label(exit) != id || edge_values(exit).size() > most_merged_params) return {};
    }
    return branch;
  }

  Id arm(Id branch, size_t side) const { return shader_[branch].operand(1 + side); }
  bool is_empty(Id branch, size_t side) const { return shader_.op(next_code(shader_, arm(branch, side))) == Op::Exit; }

  // What `value` is if control leaves `branch` by the arm `side`.
  Id value_by(const TwoWay& branch, size_t side, Id value) const {
    if (shader_.op(value) != Op::Param) return value;
    for (size_t index = 0; const Id param : params_of(shader_, branch.id)) {
      if (param == value) return edge_values(shader_[branch.exits[side]])[index];
      ++index;
    }
    return value;
  }

  // A condition that holds when both hold as given, or if the second result is false, when not both do.
  std::pair<Id, bool> both(Id position, Id first, bool first_is, Id second, bool second_is) {
    Builder builder(shader_, position);
    const Id type = bool_type(shader_);
    if (!first_is && !second_is) return {builder.emit(Op::LogicalOr, type, {first, second}), false};
    if (!first_is) first = builder.emit(Op::LogicalNot, type, {first});
    if (!second_is) second = builder.emit(Op::LogicalNot, type, {second});
    return {builder.emit(Op::LogicalAnd, type, {first, second}), true};
  }

  bool join_with_inner(const TwoWay& outer, size_t side) {
    if (!is_empty(outer.id, 1 - side)) return false;
    Id last = shader_[outer.exits[side]].prev;
    while (shader_.op(last) == Op::Param || shader_[last].has(Trait::Weak)) last = shader_[last].prev;
    const std::optional<TwoWay> inner = as_two_way(last);
    if (!inner && !is_conditional_exit(shader_.op(last))) return false;
    if (weights_of(shader_[outer.id]) || weights_of(shader_[last])) return false;  // they would not fit the joint test
    if (!can_speculate_arm(shader_, memory_, outer.id, arm(outer.id, side), last) ||
        !is_worth_flattening(shader_, uniformity_, outer.id, work_in_arm(shader_, arm(outer.id, side), last)))
      return false;
    if (!inner) return join_with_exit(outer, side, last);
    return join_with_if(outer, side, *inner, 0) || join_with_if(outer, side, *inner, 1);
  }

  bool join_with_exit(const TwoWay& outer, size_t side, Id id) {
    if (!params_of(shader_, outer.id).empty()) return false;
    Inst& exit = shader_[id];
    speculate_arm(shader_, outer.id, arm(outer.id, side), id);
    const auto [condition, when] =
        both(outer.id, condition_of(shader_[outer.id]), side == 0, exit_condition(exit), exit.op == Op::ExitIf);
    exit.op = when ? Op::ExitIf : Op::ExitUnless;
    exit_condition(exit) = condition;
    shader_.move_before(outer.id, id, id);
    shader_.remove(outer.id);
    return true;
  }

  bool join_with_if(const TwoWay& outer, size_t side, const TwoWay& inner, size_t inner_side) {
    if (!is_empty(inner.id, 1 - inner_side)) return false;
    const std::span<Id> results = edge_values(shader_[outer.exits[side]]);
    const auto agrees = [&](Id result, Id bypassed) { return value_by(inner, 1 - inner_side, result) == bypassed; };
    if (!std::ranges::equal(results, edge_values(shader_[outer.exits[1 - side]]), agrees)) return false;

    Inst& branch = shader_[outer.id];
    speculate_arm(shader_, outer.id, arm(outer.id, side), inner.id);
    const auto [condition, when] =
        both(outer.id, condition_of(branch), side == 0, condition_of(shader_[inner.id]), inner_side == 0);
    replace_params(shader_, inner.id, edge_values(shader_[inner.exits[inner_side]]));
    shader_.resolve_operands(shader_[outer.exits[side]]);
    inline_block(shader_, arm(inner.id, inner_side), inner.id);
    branch.literals()[0] = shader_[inner.id].literal(0);
    shader_.remove(inner.id);
    condition_of(branch) = condition;
    if (when != (side == 0)) std::swap(then_block(branch), else_block(branch));
    return true;
  }

  // The if before this one, if it has the same condition and what lies between could stand before it.
  std::optional<TwoWay> find_earlier(Id later, SmallVector<Id>& gap) {
    Id id = shader_[later].prev;
    for (; shader_.op(id) != Op::If; id = shader_[id].prev) {
      const Inst& inst = shader_[id];
      if (inst.op == Op::Param || inst.has(Trait::Weak)) continue;
      if (inst.has(Trait::Reads) || !is_harmless(shader_, memory_, inst) || gap.size() == longest_gap) return {};
      gap.push_back(id);
    }
    if (condition_of(shader_[id]) != condition_of(shader_[later]) ||
        !std::ranges::equal(shader_[id].literals(), shader_[later].literals()))
      return {};
    const std::optional<TwoWay> earlier = as_two_way(id);
    if (!earlier) return {};
    for (const Id between : gap) {
      shader_.resolve_operands(shader_[between]);
      const auto is_result = [&](Id operand) { return value_by(*earlier, 0, operand) != operand; };
      if (std::ranges::any_of(shader_[between].operands(), is_result)) return {};
    }
    return earlier;
  }

  bool loses_order(Id earlier, Id later, size_t side) const {
    return accesses_.get(arm(earlier, side)).conflict_with(accesses_.get(arm(later, 1 - side)));
  }

  bool append_to_earlier(const TwoWay& later) {
    SmallVector<Id> gap;
    const std::optional<TwoWay> earlier = find_earlier(later.id, gap);
    if (!earlier || loses_order(earlier->id, later.id, 0) || loses_order(earlier->id, later.id, 1)) return false;
    for (; !gap.empty(); gap.pop_back()) speculate(shader_, gap.back(), earlier->id);
    for (const size_t side : {0, 1}) {
      for_each_in_block(shader_, arm(later.id, side), [&](Id id) {
        for (Id& operand : shader_[id].operands()) operand = value_by(*earlier, side, operand);
      });
      accesses_[arm(earlier->id, side)] |= accesses_.get(arm(later.id, side));
      inline_block(shader_, arm(later.id, side), earlier->exits[side]);
      for (const Id value : edge_values(shader_[later.exits[side]]))
        shader_.append_operand(earlier->exits[side], value);
    }
    Builder builder(shader_, after_params(shader_, earlier->id));
    for (const Id param : params_of(shader_, later.id)) shader_.replace(param, builder.copy(param));
    shader_.remove(later.id);
    return true;
  }

  Shader& shader_;
  MemoryModel memory_;
  UniformityGuess uniformity_;
  EdgeCounts edges_;
  SideTable<SharedAccesses> accesses_;  // by block
  SmallVector<SharedAccesses> open_accesses_;
  SmallVector<uint32_t> starts_;  // of the open constructs
  uint32_t count_ = 0;
  bool progress_ = false;
};

}  // namespace

bool merge_branches(PassContext& context, Id function) {
  return context.analyses.inventory(function).holds_construct() && BranchMerger(context.shader).run(function);
}

}  // namespace sheen
