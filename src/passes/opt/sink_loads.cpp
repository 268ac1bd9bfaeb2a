// Moves loads of memory that never changes, and the access chains before them, into the one branch that uses them. No
// level runs it, since it undoes what `hoist` does, and drivers place loads by their own costs.
#include <algorithm>
#include <ranges>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

class LoadSinker {
 public:
  LoadSinker(PassContext& context, Id function)
      : shader_(context.shader), function_(function), structure_(context.analyses.structure(function)) {}

  // Backward, so that each value's users are in their final places.
  bool run() {
    const std::vector<Id> code =
        find_in_function(shader_, function_, [&](Id id) { return !shader_[id].has(Trait::Weak); });
    bool progress = false;
    for (const Id id : std::views::reverse(code)) {
      // A block's operands are read before its construct.
      Id home = structure_.parent(construct_of(shader_, id));
      Id user = id;
      if (const Id target = can_sink(shader_[id]) ? block_for(id, home) : home; target != home) {
        user = move_into(target, id);
        home = target;
        progress = true;
      }
      for (const Id operand : shader_[user].operands()) {
        if (!shader_.is_global(operand) && can_sink(shader_[operand])) uses_[operand].push_back({user, home});
      }
    }
    return progress;
  }

 private:
  struct Use {
    Id user;
    Id block;
  };

  bool can_sink(const Inst& inst) {
    if (inst.flags.any(Flag::Pinned)) return false;
    if (is_access_chain(inst.op)) return true;
    return inst.op == Op::Load && is_plain_access(inst) && memory_.root(pointer_of(inst)).immutable;
  }

  Id outer_block(Id block) const { return structure_.parent(shader_[block].owner()); }

  // The innermost block that holds all the uses, and is in no loop that `home` is not in.
  Id block_for(Id value, Id home) const {
    const std::vector<Use>& uses = uses_.get(value);
    Id target = uses.empty() ? home : uses[0].block;
    for (const Use& use : uses) {
      while (!structure_.encloses(target, use.block)) target = outer_block(target);
    }
    for (Id block = target; block != home; block = outer_block(block)) {
      if (shader_.op(shader_[block].owner()) == Op::Loop) target = outer_block(block);
    }
    return target;
  }

  // A copy goes, since debug information outside the block may name the original.
  Id move_into(Id block, Id value) {
    Builder builder(shader_, after_params(shader_, block));
    builder.set_location(shader_[value].location());
    const Id copy = builder.copy(value);
    for (const Use& use : uses_.get(value)) std::ranges::replace(shader_[use.user].operands(), value, copy);
    shader_.remove(value);
    return copy;
  }

  Shader& shader_;
  Id function_;
  const Structure& structure_;
  MemoryModel memory_{shader_};
  SideTable<std::vector<Use>> uses_;
};

}  // namespace

bool sink_loads(PassContext& context, Id function) { return LoadSinker(context, function).run(); }

}  // namespace sheen
