// The one walk that does most of the optimisation: each instruction is rewritten until no part has more to say, then
// looked up among the values and memory contents that are known at that point. Definitions come before their uses, so
// what one instruction gains, the next already sees.
#include <vector>

#include "ir/constants.h"
#include "ir/image_operands.h"
#include "ir/walk.h"
#include "passes/opt/branch_pruning.h"
#include "passes/opt/memory_forwarding.h"
#include "passes/opt/passes.h"
#include "passes/opt/rewriter.h"
#include "passes/opt/store_combining.h"
#include "passes/opt/value_numbering.h"

namespace sheen {
namespace {

// Rewrites are meant to terminate. This makes sure of it, whatever they do to each other.
constexpr uint32_t most_rewrites_in_a_row = 2000;

std::optional<Op> opposite_comparison(Op op) {
  static constexpr std::pair<Op, Op> pairs[] = {{Op::IEqual, Op::INotEqual},
                                                {Op::ULessThan, Op::UGreaterThanEqual},
                                                {Op::UGreaterThan, Op::ULessThanEqual},
                                                {Op::SLessThan, Op::SGreaterThanEqual},
                                                {Op::SGreaterThan, Op::SLessThanEqual},
                                                {Op::FOrdEqual, Op::FUnordNotEqual}};
  if (!is_comparison(op)) return {};
  for (const auto& [one, other] : pairs) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return {};
}

class Simplifier {
 public:
  Simplifier(Shader& shader, UseCounts uses, BitSet<Simplification> parts, bool trusts_novelty)
      : shader_(shader),
        parts_(parts),
        trusts_novelty_(trusts_novelty),
        uses_(std::move(uses)),
        first_new_(shader.id_bound()),
        first_uncounted_(shader.id_bound()),
        values_(shader),
        memory_(shader),
        stores_(shader, memory_),
        branches_(shader, parts.any(Simplification::Copies | Simplification::Branches),
                  parts.any(Simplification::Branches)) {}

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    return progress_ || branches_.progress;
  }

  void enter_block(Id block) {
    blocks_.push_back({values_.mark(), memory_.mark(), static_cast<uint32_t>(assumed_.size())});
    branches_.enter_block(block);
    note_forwarded_params();
    const Inst& owner = shader_[shader_[block].owner()];
    if (owner.op != Op::Scope) ++stretch_;
    if (owner.op == Op::If) assume(condition_of(owner), block == then_block(owner), block);
  }

  void leave_block(Id block) {
    const OpenBlock open = take_last(blocks_);
    if (branches_.will_inline(block)) return;
    ++stretch_;
    values_.forget_since(open.values);
    memory_.forget_since(open.facts);
    while (assumed_.size() > open.assumptions) forget_last_assumption();
  }

  void leave(Id construct) {
    branches_.leave(construct);
    note_forwarded_params();
  }

  void visit(Id id) {
    Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    if (id.index < first_new_) rewrites_in_a_row_ = 0;
    branches_.note_value(id);
    if (!assumed_.empty() && any_id(inst.operands(), [&](Id operand) { return known_.get(operand).has_value(); }))
      apply_assumptions(inst);
    const bool is_new = inst.novelty() == Novelty::Unseen || !trusts_novelty_;
    inst.set_novelty(Novelty::None);
    if (inst.has(Trait::Outline)) {
      visit_control_flow(id, inst);
    } else if (inst.has(Trait::Reads | Trait::Writes) || inst.op == Op::Variable) {
      visit_memory(id, inst);
    } else if (inst.type && inst.op != Op::Param && !inst.flags.any(Flag::Pinned) &&
               !has_image_operand(shader_, inst, ImageOperands::VolatileTexel)) {
      visit_value(id, is_new);
    }
  }

 private:
  struct OpenBlock {
    uint32_t values;
    uint32_t facts;
    uint32_t assumptions;
  };
  struct Assumption {
    Id value;
    Id reason;  // an arm or a conditional exit
  };

  void visit_control_flow(Id id, const Inst& inst) {
    branches_.visit(id);
    // The last conditional exits of a scope may go as pointless, and what follows the scope then knows nothing.
    while (!assumed_.empty() && shader_[assumed_.back().reason].removed()) forget_last_assumption();
    if (inst.op == Op::Loop && parts_.any(Simplification::Memory)) memory_.enter_loop(id);
    if (!is_conditional_exit(inst.op)) return;
    ++stretch_;
    assume(exit_condition(inst), inst.op == Op::ExitUnless, id);
  }

  void visit_memory(Id id, const Inst& inst) {
    // Demotion, or a callee or unknown op that may demote, changes which invocations take part.
    if (inst.has(Trait::Convergent) && inst.has(Trait::Writes)) ++stretch_;
    if (!parts_.any(Simplification::Memory)) return;
    if (inst.op == Op::Load) {
      Rewriter rewriter(shader_, id, uses_);
      if (const Id value = memory_.visit_load(rewriter, id)) replace(id, value);
    } else if (inst.op == Op::Store) {
      visit_store(id);
    } else if (inst.op == Op::Variable) {
      memory_.visit_variable(id);
    } else {
      memory_.visit_effect(inst);
    }
  }

  void visit_store(Id id) {
    if (const Id dead = memory_.visit_store(id, stretch_)) {
      shader_.remove(dead);
      progress_ = true;
    }
    if (shader_[id].removed()) return;
    Rewriter rewriter(shader_, id, uses_);
    progress_ |= stores_.visit_store(rewriter, id, stretch_);
  }

  bool has_operand_as_new_as(const Inst& inst, Novelty least) const {
    return any_id(inst.operands(), [&](Id operand) { return shader_[operand].novelty() >= least; });
  }

  // Few patterns are more than three instructions deep, so novelty fades two users above what has changed.
  void pass_novelty_on(Inst& inst, bool is_new) const {
    if (is_new) {
      inst.set_novelty(Novelty::JustSeen);
    } else if (has_operand_as_new_as(inst, Novelty::JustSeen)) {
      inst.set_novelty(Novelty::InOperand);
    }
  }

  void visit_value(Id id, bool is_new) {
    Id better = id;
    for (; better == id; is_new = true) {
      const bool tries_rules = is_new || has_operand_as_new_as(shader_[id], Novelty::InOperand);
      if (tries_rules) pass_novelty_on(shader_[id], is_new);
      better = ++rewrites_in_a_row_ < most_rewrites_in_a_row ? rewrite(id, tries_rules) : Id{};
      progress_ |= better == id;
    }
    if (!better && !assumed_.empty()) better = opposite_of_assumption(shader_[id]);
    if (!better && parts_.any(Simplification::ValueNumbers) && (better = values_.find_or_add(id, stretch_)))
      keep_common_promises(shader_[better], shader_[id]);
    if (better) replace(id, better);
  }

  Id rewrite(Id id, bool tries_rules) {
    Rewriter rewriter(shader_, id, uses_);
    Id better;
    // Arithmetic is the commonest, and neither copies nor moves anything.
    if (!shader_[id].has(Trait::Componentwise)) {
      if (parts_.any(Simplification::Copies)) better = rewrite_copies(rewriter, id);
      if (!better && parts_.any(Simplification::Composites)) better = rewrite_composites(rewriter, id);
    }
    if (!better && parts_.any(Simplification::Constants)) better = fold_constants(rewriter, id);
    if (!better && tries_rules && parts_.any(Simplification::Rules)) better = try_rules(id);
    return better;
  }

  Id try_rules(Id id) {
    Rewriter rewriter(shader_, id, uses_);
    const Id better = apply_rules(rewriter, id);
    if (rewriter.met_other_uses()) shader_[id].set_novelty(Novelty::Unseen);
    return better;
  }

  void replace(Id id, Id value) {
    for (; first_uncounted_ < shader_.id_bound(); ++first_uncounted_) count_uses(Id{first_uncounted_}, 1);
    uses_[value] += uses_.get(id);
    count_uses(id, -1);
    shader_.replace(id, value);
    progress_ = true;
  }

  void count_uses(Id user, int change) {
    if (shader_.is_global(user)) return;
    for (const Id operand : shader_[user].operands()) {
      if (change > 0 || uses_.get(operand) > 0) uses_[operand] += static_cast<uint32_t>(change);
    }
  }

  void note_forwarded_params() {
    for (const auto& [param, value] : branches_.forwarded) {
      uses_[value] += uses_.get(param) - std::min(uses_.get(param), 1U);
    }
    branches_.forwarded.clear();
  }

  // Inside an arm, and after a conditional exit, the condition is known.
  void assume(Id condition, bool value, Id reason) {
    if (!parts_.any(Simplification::Branches)) return;
    SmallVector<Id, 8> implied{condition};
    for (size_t index = 0; index < implied.size() && index < 6; ++index) {
      const Id id = implied[index];
      if (known_.get(id) || is_known_constant(shader_, id) || is_undef(shader_, id)) continue;
      known_[id] = value;
      assumed_.push_back({id, reason});
      if (shader_.op(id) == (value ? Op::LogicalAnd : Op::LogicalOr)) implied.append(shader_[id].operands());
    }
  }

  void forget_last_assumption() {
    known_[assumed_.back().value] = {};
    assumed_.pop_back();
  }

  Id opposite_of_assumption(const Inst& inst) {
    const std::optional<Op> opposite = opposite_comparison(inst.op);
    const std::optional<bool> value = opposite ? known_.get(values_.find_with_op(*opposite, inst)) : std::nullopt;
    return value ? bool_constant(shader_, !*value) : Id{};
  }

  // Not to the values of an exit: a Param that every edge gives the condition itself is the better find.
  void apply_assumptions(Inst& inst) {
    for (Id& operand : inst.operands().first(is_exit(inst.op) ? first_edge_value(inst.op) : inst.operands().size())) {
      if (const std::optional<bool> value = known_.get(operand)) {
        operand = bool_constant(shader_, *value);
        inst.set_novelty(Novelty::Unseen);
        progress_ = true;
      }
    }
  }

  Shader& shader_;
  BitSet<Simplification> parts_;
  bool trusts_novelty_;
  UseCounts uses_;
  uint32_t first_new_;
  uint32_t first_uncounted_;
  ValueNumbering values_;
  MemoryForwarding memory_;
  StoreCombining stores_;
  BranchPruning branches_;
  SmallVector<OpenBlock> blocks_;
  SideTable<std::optional<bool>> known_;
  std::vector<Assumption> assumed_;
  uint32_t stretch_ = 1;  // counts the stretches of code that the same invocations run from end to end
  uint32_t rewrites_in_a_row_ = 0;
  bool progress_ = false;
};

}  // namespace

bool simplify(PassContext& context, Id function, BitSet<Simplification> parts) {
  UseCounts uses = context.analyses.take_use_counts(function);
  return Simplifier(context.shader, std::move(uses), parts, context.trusts_novelty).run(function);
}

}  // namespace sheen
