// Finds the Params of loops that never leave their first value, although the loop has code that would change them. The
// simplify walk cannot, since it meets a loop's Params before its back edge. This assumes that they all stay, follows
// only the branches that can then be taken, drops the assumptions that fail and tries again.
#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/continue_scope.h"
#include "ir/cases.h"
#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/walk.h"
#include "passes/edit/reroute.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

constexpr int most_attempts = 4;

bool may_be_absorbed(Op op) {
  return op == Op::LogicalOr || op == Op::LogicalAnd || op == Op::BitwiseAnd || op == Op::IMul;
}

class Attempt {
 public:
  Attempt(Shader& shader, SideTable<bool>& varies) : shader_(shader), varies_(varies) {}

  bool refuted = false;
  struct Assumption {
    Id body;
    Id param;
    size_t index;
  };
  std::vector<Assumption> assumed;

  Id constant_of(Id value) const { return is_known_constant(shader_, value) ? value : nodes_.get(value).constant; }

  void enter_block(Id block) {
    const Id id = shader_[block].owner();
    const Inst& owner = shader_[id];
    reachable_ = owner.op == Op::Function || (nodes_.get(id).entered && may_choose(owner, block));
    if (owner.op == Op::Switch && reachable_) arrive(block, shader_[block]);
    if (owner.op == Op::Switch) reachable_ = nodes_.get(block).reached;
    if (owner.op != Op::Loop || !reachable_) return;
    for (size_t index = 0; const Id param : params_of(shader_, block)) {
      const Id first = constant_of(shader_[block].operand(index++));
      if (!first || varies_.get(param) || shader_[param].flags.any(Flag::Pinned)) continue;
      nodes_[param].constant = first;
      assumed.push_back({block, param, index - 1});
    }
  }

  void leave(Id construct) { reachable_ = nodes_.get(construct).reached; }

  void visit(Id id) {
    if (!reachable_) return;
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Construct)) {
      nodes_[id].entered = true;
    } else if (is_exit(inst.op)) {
      visit_exit(inst);
    } else if (inst.has(Trait::Speculatable | Trait::Componentwise) && !inst.flags.any(Flag::Pinned)) {
      if (const Id constant = evaluate(inst)) nodes_[id].constant = constant;
    }
  }

 private:
  struct Node {
    Id constant;
    bool entered = false;  // a construct
    bool reached = false;  // a label
  };

  bool may_choose(const Inst& owner, Id block) const {
    if (owner.op != Op::If && owner.op != Op::Switch) return true;
    const std::optional<uint64_t> choice = scalar_bits(shader_, constant_of(owner.operand(0)));
    if (!choice) return true;
    if (owner.op == Op::If) return block == owner.operand(*choice != 0 ? 1 : 2);
    return is_default_case(shader_[block]) || handles_value(shader_[block], *choice);
  }

  void visit_exit(const Inst& exit) {
    if (exit.op != Op::Exit) {
      const std::optional<uint64_t> condition = scalar_bits(shader_, constant_of(exit_condition(exit)));
      if (condition && (*condition != 0) != (exit.op == Op::ExitIf)) return;
      reachable_ = !condition;
    }
    const Id label = exit_label(exit);
    const bool repeats = shader_.op(label) == Op::Block && shader_.op(shader_[label].owner()) == Op::Loop;
    repeats ? check_back_edge(label, exit) : arrive(label, exit);
  }

  void arrive(Id label, const Inst& edge) {
    const bool is_first = !std::exchange(nodes_[label].reached, true);
    for (size_t index = 0; const Id param : params_of(shader_, label)) {
      const Id constant = constant_of(edge_values(edge)[index++]);
      if (nodes_.get(param).constant != constant) nodes_[param].constant = is_first ? constant : Id{};
    }
  }

  void check_back_edge(Id body, const Inst& edge) {
    for (size_t index = 0; const Id param : params_of(shader_, body)) {
      const Id next = constant_of(edge_values(edge)[index++]);
      if (!constant_of(param) || constant_of(param) == next) continue;
      varies_[param] = true;
      refuted = true;
    }
  }

  Id evaluate(const Inst& inst) const {
    if (inst.op == Op::Select) {
      if (const std::optional<uint64_t> condition = scalar_bits(shader_, constant_of(inst.operand(0))))
        return constant_of(inst.operand(*condition != 0 ? 1 : 2));
    }
    const auto is_unknown = [&](Id operand) { return !nodes_.get(operand).constant && !shader_.is_global(operand); };
    if (!may_be_absorbed(inst.op) && any_id(inst.operands(), is_unknown)) return {};
    SmallVector<Id, 4> operands;
    for (const Id operand : inst.operands()) {
      const Id constant = constant_of(operand);
      if (constant && is_absorbing(inst, constant)) return constant;
      if (constant) operands.push_back(constant);
    }
    if (operands.size() < inst.operands().size() || !inst.literals().empty()) return {};
    return evaluate_constant(shader_, inst.op, inst.type, operands, inst.flags);
  }

  // Whether this operand is the result, whatever the other is.
  bool is_absorbing(const Inst& inst, Id constant) const {
    return may_be_absorbed(inst.op) && shader_.type_of(constant) == inst.type &&
           splat_bits(shader_, constant) == (inst.op == Op::LogicalOr ? 1U : 0U);
  }

  Shader& shader_;
  SideTable<bool>& varies_;
  SideTable<Node> nodes_;
  bool reachable_ = true;
};

// Counters and float sums are ruled out at once, since most loops have no other candidate.
bool has_candidate(Shader& shader, Id loop, SideTable<bool>& varies) {
  if (!loop_repeats(shader, loop)) return false;
  const Id body = body_of(shader, loop);
  const Inst& back_edge = shader[terminator_of(shader, body)];
  bool found = false;
  for (size_t index = 0; const Id param : params_of(shader, body)) {
    const Inst& step = shader[shader.resolve(edge_values(back_edge)[index])];
    varies[param] = step.op == Op::FAdd || (step.op == Op::IAdd && shader.is_global(step.operand(1)));
    found |= !varies[param] && is_known_constant(shader, shader.resolve(shader[body].operand(index)));
    ++index;
  }
  return found;
}

}  // namespace

bool propagate_constants(PassContext& context, Id function) {
  Shader& shader = context.shader;
  SideTable<bool> varies;
  bool is_worth_trying = false;
  context.analyses.inventory(function).for_each(
      Op::Loop, [&](Id loop) { is_worth_trying |= has_candidate(shader, loop, varies); });
  for (int count = 0; is_worth_trying && count < most_attempts; ++count) {
    Attempt attempt(shader, varies);
    walk(shader, body_of(shader, function), attempt);
    if (attempt.refuted) {
      is_worth_trying = std::ranges::any_of(attempt.assumed, [&](const auto& made) { return !varies.get(made.param); });
      continue;
    }
    for (const auto& [body, param, index] : std::views::reverse(attempt.assumed)) {
      if (loop_repeats(shader, shader[body].owner())) erase_edge_value(shader, terminator_of(shader, body), index);
      erase_edge_value(shader, body, index);
      shader.replace(param, attempt.constant_of(param));
    }
    return !attempt.assumed.empty();
  }
  return false;
}

}  // namespace sheen
