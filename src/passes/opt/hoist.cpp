// Moves values up the tree: out of the loops in which they do not change, and to before a construct when that lets one
// instruction serve for an equal one in another arm or further on. RegisterBudget says which moves are affordable.
#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/trip_count.h"
#include "ir/image_operands.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"
#include "passes/opt/register_budget.h"
#include "passes/opt/speculation.h"
#include "passes/opt/value_numbering.h"

namespace sheen {
namespace {

constexpr size_t most_levels_left = 8;

class Hoister {
 public:
  Hoister(Shader& shader, Id function)
      : shader_(shader),
        function_(function),
        memory_(shader),
        values_(shader),
        uniformity_(shader),
        budget_(shader, uniformity_) {}

  bool run() {
    walk(shader_, body_of(shader_, function_), *this);
    return progress_;
  }

  void enter_block(Id block) {
    nodes_[block] = {.home = open_.empty() ? Id{} : open_.back().block, .depth = static_cast<uint16_t>(depth() + 1)};
    const Op owner = shader_.op(shader_[block].owner());
    open_.push_back(
        {block, owner, owner == Op::Loop || (owner == Op::Scope && open_.back().always_in_loop), invariants_.size()});
    if (owner == Op::Loop) ++open_loops_;
  }

  void leave_block(Id block) {
    const OpenBlock open = take_last(open_);
    nodes_[block].depth = 0;
    if (open.outermost_target < depth()) note_escape(open.outermost_target, true);
    if (open.owner != Op::Loop) return;
    --open_loops_;
    if (invariants_.size() > open.first_invariant) move_invariants(shader_[block].owner(), open.first_invariant);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    Node& node = nodes_[id] = {open_.back().block, ++now_};
    node.runs_with_block = open_.back().last_escape == 0;
    if (is_exit(inst.op)) {
      visit_exit(id, inst);
    } else if (inst.has(Trait::Terminator | Trait::Unlisted) || inst.op == Op::FunctionCall) {
      if (inst.op != Op::Unreachable) note_escape(0, true);
    } else if (is_movable(inst)) {
      if (!share(id) && open_.back().always_in_loop) note_invariant(id, inst);
    }
  }

 private:
  struct Node {
    Id home;  // for a closed block, it may be any block around it
    uint32_t time = 0;
    uint16_t depth = 0;        // of a block, while it is open
    uint16_t least_depth = 0;  // that an invariant could reach by leaving loops; otherwise 0
    uint8_t speculated = 0;    // the work that was taken out of a construct
    bool runs_with_block = false;
  };
  struct OpenBlock {
    Id block;
    Op owner;
    bool always_in_loop;  // no if or switch lies between it and the innermost loop
    size_t first_invariant;
    bool may_escape_at_first = false;  // for a loop's body, in the first iteration
    uint32_t last_escape = 0;
    uint32_t outermost_target = ~0U;
  };

  uint32_t depth() const { return static_cast<uint32_t>(open_.size()); }
  uint32_t depth_of(Id value) const { return nodes_.get(nodes_.get(value).home).depth; }

  void note_escape(uint32_t target, bool at_first) {
    OpenBlock& open = open_.back();
    open.last_escape = ++now_;
    open.may_escape_at_first |= at_first;
    open.outermost_target = std::min(open.outermost_target, target);
  }

  void visit_exit(Id id, const Inst& inst) {
    const OpenBlock& open = open_.back();
    const bool is_test = open.owner == Op::Loop && is_conditional_exit(inst.op) && open.last_escape == 0;
    note_escape(depth_of(construct_of(shader_, exit_label(inst))),
                !is_test || !stays_at_first(shader_, open.block, id));
  }

  bool is_movable(const Inst& inst) {
    if (!inst.type || inst.flags.any(Flag::Pinned)) return false;
    if (inst.op == Op::Load) return is_plain_access(inst) && never_changes(pointer_of(inst));
    if (inst.has(Trait::Reads | Trait::Writes | Trait::Convergent)) return false;
    if (has_image_operand(shader_, inst, ImageOperands::VolatileTexel)) return false;
    if (is_access_chain(inst.op)) return !needs_uniform_index(inst);
    // The writer makes a sampled image again in each block that uses it.
    return inst.op != Op::Param && inst.op != Op::Variable && inst.op != Op::SampledImage;
  }

  // An index into descriptors or push constants has to be uniform, and may be so only where it stands.
  bool needs_uniform_index(const Inst& chain) const {
    const Id base = base_of(chain);
    const Mode mode = mode_of(shader_, base);
    if (mode == Mode::PushConstant)
      return !std::ranges::all_of(indices_of(chain), [&](Id index) { return shader_.is_global(index); });
    return (mode == Mode::UniformConstant || mode == Mode::Uniform || mode == Mode::StorageBuffer) &&
           chain.operands().size() > 1 && !shader_.is_global(chain.operand(1)) && !is_access_chain(shader_.op(base));
  }

  bool never_changes(Id deref) {
    const MemoryModel::Root& root = memory_.root(deref);
    if (root.immutable) return true;
    if (root.is_volatile || root.coherent || mode_of(shader_, deref) == Mode::Function) return false;
    if (!clobbered_) {
      Regions regions = 0;
      for_each_in_function(shader_, function_, [&](Id id) {
        const Inst& inst = shader_[id];
        if (inst.has(Trait::Writes) && !inst.has(Trait::Terminator)) regions |= memory_.clobbered_by(inst);
      });
      clobbered_ = regions;
    }
    return (*clobbered_ >> root.region & 1) == 0;
  }

  // Loading a descriptor's handle touches no memory.
  bool is_handle_load(const Inst& inst) const {
    return inst.op == Op::Load && shader_.op(pointer_of(inst)) == Op::Variable &&
           shader_.contents(inst.type).any(Content::Handle);
  }

  void move_before(Id construct, Id id) {
    speculate(shader_, id, construct);
    nodes_[id].home = nodes_.get(construct).home;
    nodes_[id].runs_with_block = nodes_.get(construct).runs_with_block;
    progress_ = true;
  }

  void note_invariant(Id id, const Inst& inst) {
    size_t lowest = open_.size() > most_levels_left ? open_.size() - most_levels_left : 1;
    for (const Id operand : inst.operands()) {
      const uint32_t least = nodes_.get(operand).least_depth;
      lowest = std::max<size_t>(lowest, least != 0 ? std::min(least, depth_of(operand)) : depth_of(operand));
    }
    size_t loop = 0;
    for (size_t level = open_.size() - 1; level >= lowest && open_[level].always_in_loop; --level) {
      if (open_[level].may_escape_at_first && !is_harmless(shader_, memory_, inst) && !is_handle_load(inst)) break;
      if (open_[level].owner == Op::Loop) loop = level;
    }
    if (loop == 0) return;
    nodes_[id].least_depth = static_cast<uint16_t>(loop);
    invariants_.push_back(id);
  }

  // Those that leave are candidates for the next loop out.
  void move_invariants(Id loop, size_t first) {
    const auto candidates =
        std::ranges::subrange(invariants_.begin() + static_cast<ptrdiff_t>(first), invariants_.end());
    std::vector<Id> free_to_leave;
    for (const Id id : candidates) {
      if (nodes_.get(id).least_depth <= depth()) free_to_leave.push_back(id);
    }
    for (const Id id : budget_.choose_invariants(loop, free_to_leave)) move_before(loop, id);
    for (const Id id : candidates) {
      if (depth_of(id) == 0 || nodes_.get(id).least_depth >= depth()) nodes_[id].least_depth = 0;
    }
    const auto has_settled = [&](Id id) { return nodes_.get(id).least_depth == 0; };
    invariants_.erase(std::ranges::remove_if(candidates, has_settled).begin(), invariants_.end());
  }

  Id outermost_closed_block(Id block) {
    Id top = block;
    while (depth_of(top) == 0) top = nodes_.get(top).home;
    while (block != top) block = std::exchange(nodes_[block].home, top);
    return top;
  }

  // Returns whether an earlier value now serves for this one.
  bool share(Id id) {
    const Id earlier = values_.find_or_add(id, 0);
    if (!earlier) return false;
    if (depth_of(earlier) == 0) {
      const Id arm = outermost_closed_block(nodes_.get(earlier).home);
      const Id construct = shader_[arm].owner();
      if ((!adds_no_work(earlier, arm, id) && !may_speculate(earlier, arm)) || saves_only_code(earlier, construct) ||
          !budget_.reserve(earlier, nodes_.get(construct).time, now_)) {
        values_.prefer(id);
        return false;
      }
      move_before(construct, earlier);
    }
    keep_common_promises(shader_[earlier], shader_[id]);
    shader_.replace(id, earlier);
    progress_ = true;
    return true;
  }

  // Invocations that agree run one arm, and so computed the value once already. In a loop that is not worth registers:
  // once the driver unrolls it, a value outside the arms may live on to serve later iterations.
  bool saves_only_code(Id value, Id construct) {
    return open_loops_ > 0 && shader_.op(construct) == Op::If && !is_free(shader_.op(value)) &&
           is_float(shader_, shader_.type_of(value)) && uniformity_.is_uniform(condition_of(shader_[construct]));
  }

  // Whether every path through the construct that owns `arm` goes on to compute one of the two values.
  bool adds_no_work(Id earlier, Id arm, Id later) const {
    const Id construct = shader_[arm].owner();
    const OpenBlock& open = open_.back();
    if (open.block == nodes_.get(arm).home && open.last_escape < nodes_.get(construct).time) return true;
    if (nodes_.get(earlier).home != arm || !nodes_.get(earlier).runs_with_block) return false;
    if (shader_.op(construct) == Op::Scope || shader_.op(construct) == Op::Loop) return true;
    return open.owner == Op::If && shader_[open.block].owner() == construct && nodes_.get(later).runs_with_block;
  }

  bool may_speculate(Id value, Id arm) {
    const Inst& inst = shader_[value];
    if (is_handle_load(inst)) return true;
    if (!is_harmless(shader_, memory_, inst) || inst.has(Trait::Expensive)) return false;
    if (is_free(inst.op)) return true;
    if (nodes_.get(value).home != arm || !nodes_.get(value).runs_with_block ||
        !is_usually_entered(shader_, uniformity_, arm))
      return false;
    Node& construct = nodes_[shader_[arm].owner()];
    const uint32_t work = construct.speculated + work_of(shader_, inst);
    if (work > most_speculated) return false;
    construct.speculated = static_cast<uint8_t>(work);
    return true;
  }

  Shader& shader_;
  Id function_;
  MemoryModel memory_;
  ValueNumbering values_;  // never forgets, so it finds values in closed blocks too
  UniformityGuess uniformity_;
  RegisterBudget budget_;
  SideTable<Node> nodes_;
  SmallVector<OpenBlock> open_;
  std::vector<Id> invariants_;        // of the open loops, in program order
  std::optional<Regions> clobbered_;  // anywhere in the function
  uint32_t now_ = 0;
  uint32_t open_loops_ = 0;
  bool progress_ = false;
};

}  // namespace

bool hoist_values(PassContext& context, Id function) {
  return context.analyses.inventory(function).holds_construct() && Hoister(context.shader, function).run();
}

}  // namespace sheen
