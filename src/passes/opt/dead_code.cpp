// Removes whatever no effect depends on: instructions, Params, vector components, stores to local variables that are
// never read, and whole constructs, loops among them, since a shader has to terminate. A loop that may be waiting for
// another invocation stays.
#include <utility>
#include <vector>

#include "analysis/changing_reads.h"
#include "analysis/edges.h"
#include "analysis/memory.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// A bit for each needed component of a vector; all bits for anything else.
using Lanes = uint8_t;
constexpr uint32_t most_lanes = 4;
constexpr Lanes all_lanes = (1 << most_lanes) - 1;

constexpr Lanes lane(uint32_t index) { return static_cast<Lanes>(1U << index); }

class Liveness {
 public:
  Liveness(Shader& shader, Id function) : shader_(shader), edges_(shader), memory_(shader) {
    walk(shader, body_of(shader, function), *this);
    owner_ = {};
    // Backwards, most values have met all their users when their turn comes.
    while (!in_order_.empty()) {
      const Id id = take_last(in_order_);
      nodes_[id].had_turn = true;
      if (is_live(id)) propagate(id);
      while (!needed_late_.empty()) propagate(take_last(needed_late_));
    }
  }

  Lanes lanes(Id id) const { return nodes_.get(id).needed; }
  bool is_live(Id id) const { return lanes(id) != 0; }
  bool has_lanes(Id value) const {
    const Id type = shader_.type_of(value);
    return is_vector(shader_, type) && lane_count(shader_, type) <= most_lanes;
  }

  void enter_block(Id block) {
    owner_ = shader_[block].owner();
    edges_.enter_block(block);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    nodes_[id] = {.owner = owner_, .is_vector = has_lanes(id)};
    in_order_.push_back(id);
    edges_.visit(id, inst);
    if (inst.op == Op::Loop) ++open_loops_;
    if (inst.has(reads_or_samples | Trait::Writes)) find_root(id, inst);
  }

  void leave(Id construct) {
    owner_ = nodes_.get(construct).owner;
    edges_.leave(construct);
    if (shader_.op(construct) != Op::Loop) return;
    --open_loops_;
    if (!edges_.reach(construct)) need(construct);  // it never ends
  }

 private:
  struct Node {
    Id owner;  // the construct or function that it stands in; none for a global or a Block
    Lanes needed = 0;
    bool is_vector = false;
    bool had_turn = false;
  };

  void find_root(Id id, const Inst& inst) {
    if (inst.op == Op::Store && is_plain_access(inst)) {
      const Id root = root_of(shader_, pointer_of(inst));
      if (shader_.op(root) == Op::Variable && !shader_.is_global(root) && !shader_[root].flags.any(Flag::Pinned)) {
        earlier_store_[id] = std::exchange(last_store_[root], id);
        return;
      }
    }
    const Changing stays_from = open_loops_ > 0 ? Changing::Coherent : Changing::Volatile;
    if (inst.has(Trait::Writes) || changing_read(shader_, memory_, inst) >= stays_from) need(id);
  }

  // Of anything but a vector, all is needed or nothing.
  void need(Id id, Lanes wanted = all_lanes) {
    Node& node = nodes_[id];
    const Lanes before = node.needed;
    node.needed |= node.is_vector || wanted == 0 ? wanted : all_lanes;
    if (node.had_turn && node.needed != before) needed_late_.push_back(id);
  }

  void propagate(Id id) {
    const Inst& inst = shader_[id];
    const Node& node = nodes_.get(id);
    if (std::exchange(owner_, node.owner) != node.owner) need(node.owner);
    if (inst.op == Op::Param) {
      const uint32_t index = edges_.index_of(id);
      const Id label = edges_.label_of(id);
      need(construct_of(shader_, label));
      edges_.for_each(label, [&](Id edge) { need(edge_values(shader_[edge])[index], node.needed); });
    } else if (inst.has(Trait::Construct)) {
      const auto need_edges = [&](Id label) { edges_.for_each(label, [&](Id edge) { need(edge); }); };
      need_edges(id);
      for (const Id block : blocks_of(inst)) need_edges(block);
      if (inst.op == Op::If || inst.op == Op::Switch) need(inst.operand(0));
    } else if (is_exit(inst.op)) {
      if (inst.op != Op::Exit) need(exit_condition(inst));
    } else if (!propagate_lanes(id, inst, node)) {
      for (const Id operand : inst.operands()) need(operand);
      if (inst.op != Op::Variable) return;
      for (Id store = last_store_.get(id); store; store = earlier_store_.get(store)) need(store);
    }
  }

  bool propagate_lanes(Id id, const Inst& inst, const Node& node) {
    if (inst.op == Op::CompositeExtract && has_lanes(inst.operand(0))) {
      need(inst.operand(0), lane(inst.literal(0)));
      return true;
    }
    const Lanes wanted = node.needed;
    // A promise not to overflow covers the unneeded lanes too, so they cannot become Undef.
    if (!node.is_vector || inst.flags.any(wrap_flags | Flag::Pinned)) return false;
    if (inst.op == Op::CompositeInsert) {
      if ((wanted & lane(inst.literal(0))) != 0) need(inst.operand(0));
      need(inst.operand(1), wanted & used_lanes(id) & ~lane(inst.literal(0)));
    } else if (inst.op == Op::CompositeConstruct) {
      for (uint32_t first = 0; const Id operand : inst.operands()) {
        need(operand, static_cast<Lanes>(wanted >> first) & used_lanes(operand));
        first += lane_count(shader_, shader_.type_of(operand));
      }
    } else if (inst.op == Op::VectorShuffle && has_lanes(inst.operand(0)) && has_lanes(inst.operand(1))) {
      const uint32_t split = lane_count(shader_, shader_.type_of(inst.operand(0)));
      for (uint32_t index = 0; const uint32_t source : inst.literals()) {
        if ((wanted & lane(index++)) == 0 || source == ~0U) continue;
        need(inst.operand(source < split ? 0 : 1), lane(source < split ? source : source - split));
      }
    } else if (traits(inst.op).all(Trait::Componentwise | Trait::Speculatable) || inst.op == Op::VectorTimesScalar) {
      for (const Id operand : inst.operands()) need(operand, wanted);
    } else {
      return false;
    }
    return true;
  }

  Lanes used_lanes(Id value) const { return static_cast<Lanes>(lane(lane_count(shader_, shader_.type_of(value))) - 1); }

  Shader& shader_;
  Edges edges_;
  MemoryModel memory_;
  SideTable<Node> nodes_;
  SideTable<Id> last_store_;  // by local variable
  SideTable<Id> earlier_store_;
  SmallVector<Id, 256> in_order_;
  SmallVector<Id> needed_late_;
  uint32_t open_loops_ = 0;
  Id owner_;  // of the block being walked; afterwards, the last that was found to be needed
};

class Sweeper {
 public:
  Sweeper(Shader& shader, const Liveness& liveness) : shader_(shader), liveness_(liveness) {}

  UseCounts uses;  // in what is left

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    for (const Id param : dead_params_) shader_.remove(param);
    return progress_;
  }

  void enter_block(Id block) {
    in_signature_ = shader_.op(shader_[block].owner()) == Op::Function;
    if (!shader_[block].operands().empty()) prune_edge(block, block);
    count_operands(shader_[block], uses);
  }

  void visit(Id id) {
    Inst& inst = shader_[id];
    in_signature_ &= inst.op == Op::Param;
    if (inst.has(Trait::Weak) || in_signature_) return;
    if (!liveness_.is_live(id) && !inst.has(Trait::Terminator)) {
      // Exits find their values by counting Params, so those go last.
      inst.op == Op::Param ? dead_params_.push_back(id) : shader_.remove(id);
      progress_ = true;
    } else if (is_exit(inst.op)) {
      prune_edge(id, exit_label(inst));
    } else if (inst.op == Op::CompositeInsert && is_unneeded_insert(id)) {
      shader_.replace(id, or_undefined(inst.operand(1)));
      progress_ = true;
    } else if (inst.op == Op::CompositeInsert || inst.op == Op::CompositeConstruct || inst.op == Op::VectorShuffle) {
      for (Id& operand : inst.operands()) operand = or_undefined(operand);
    }
    if (!inst.removed()) count_operands(inst, uses);
  }

 private:
  bool is_unneeded_insert(Id id) const {
    return liveness_.has_lanes(id) && !shader_[id].flags.any(Flag::Pinned) &&
           (liveness_.lanes(id) & lane(shader_[id].literal(0))) == 0;
  }

  // These three have a dead operand when they need none of that operand's components.
  Id or_undefined(Id value) {
    if (shader_.is_global(value) || liveness_.is_live(value)) return value;
    progress_ = true;
    return undef(shader_, shader_.type_of(value));
  }

  void prune_edge(Id edge, Id label) {
    const std::span<Id> values = edge_values(shader_[edge]);
    size_t kept = 0;
    for (size_t index = 0; const Id param : params_of(shader_, label)) {
      if (liveness_.is_live(param)) values[kept++] = values[index];
      ++index;
    }
    shader_.truncate_operands(edge, first_edge_value(shader_.op(edge)) + kept);
  }

  Shader& shader_;
  const Liveness& liveness_;
  std::vector<Id> dead_params_;
  bool in_signature_ = false;
  bool progress_ = false;
};

}  // namespace

bool remove_dead_code(PassContext& context, Id function) {
  const Liveness liveness(context.shader, function);
  Sweeper sweeper(context.shader, liveness);
  const bool progress = sweeper.run(function);
  context.analyses.give_use_counts(function, std::move(sweeper.uses));
  return progress;
}

}  // namespace sheen
