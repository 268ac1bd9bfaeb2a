// find_divergent is not strict enough here. It trusts subgroup operations and memory that may be written, whose values
// are uniform only among the invocations that computed them together.
#include "passes/raytracing/fuse/uniformity.h"

#include "analysis/memory.h"
#include "analysis/non_uniform.h"
#include "analysis/structure.h"
#include "ir/annotations.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {
namespace {

// Spreads from each value that may differ to those that depend on it. A construct varies if its exits may be taken
// differently.
class Variation {
 public:
  Variation(Shader& shader, Id function, bool regroups)
      : shader_(shader), memory_(shader), structure_(shader, function), regroups_(regroups) {
    for_each_in_function(shader, function, [&](Id id) { note(id); });
    while (!pending_.empty()) {
      for (const Id dependent : dependents_.get(take_last(pending_))) mark(dependent);
    }
  }

  bool varies(Id value) const { return varies_.get(value); }

 private:
  void mark(Id id) {
    if (!std::exchange(varies_[id], true)) pending_.push_back(id);
  }
  void link(Id cause, Id dependent) {
    if (!shader_.is_global(cause)) dependents_[cause].push_back(dependent);
  }
  Id construct_around(Id id) const { return shader_[structure_.parent(id)].owner(); }

  void link_edge(Id edge, Id label) {
    const std::span<const Id> values = edge_values(shader_[edge]);
    if (values.empty()) return;
    for (size_t index = 0; const Id param : params_of(shader_, label)) link(values[index++], param);
  }

  void note_construct(Id id) {
    const Inst& inst = shader_[id];
    link(id, construct_around(id));
    if (inst.op == Op::If || inst.op == Op::Switch) link(condition_of(inst), id);
    for (const Id param : params_of(shader_, id)) link(id, param);
    // Those of a loop's body are the same for all who are in one iteration.
    for (const Id block : inst.op == Op::Switch ? blocks_of(inst) : std::span<const Id>()) {
      for (const Id param : params_of(shader_, block)) link(id, param);
    }
  }

  void note_regrouping(Id call) {
    for (Id construct = construct_around(call);
         shader_.op(construct) != Op::Function && !std::exchange(holds_call_[construct], true);
         construct = construct_around(construct)) {
      if (shader_.op(construct) != Op::Loop) continue;
      for (const Id param : params_of(shader_, body_of(shader_, construct))) mark(param);
    }
  }

  bool follows_operands(const Inst& inst) {
    if (inst.op != Op::Load) return !inst.has(Trait::Reads | Trait::Writes | Trait::Convergent);
    const Mode mode = mode_of(shader_, pointer_of(inst));
    const bool is_common = mode == Mode::Uniform || mode == Mode::UniformConstant || mode == Mode::PushConstant ||
                           mode == Mode::StorageBuffer;
    return is_common && memory_.root(pointer_of(inst)).immutable;
  }

  void note(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Block) {
      link_edge(id, id);
    } else if (inst.has(Trait::Construct)) {
      note_construct(id);
    } else if (is_exit(inst.op)) {
      link_edge(id, exit_label(inst));
      if (is_conditional_exit(inst.op)) link(exit_condition(inst), construct_around(id));
    } else if (is_shader_call(inst.op)) {
      if (regroups_) note_regrouping(id);
    } else if (inst.type && inst.op != Op::Param && !inst.has(Trait::Weak)) {
      if (!follows_operands(inst)) mark(id);
      for (const Id operand : inst.operands()) link(operand, id);
    }
  }

  Shader& shader_;
  MemoryModel memory_;
  Structure structure_;
  bool regroups_;
  SideTable<bool> varies_;
  SideTable<bool> holds_call_;
  SideTable<std::vector<Id>> dependents_;
  std::vector<Id> pending_;
};

}  // namespace

void mark_non_uniform(Shader& shader, Id function, bool regroups) {
  const Variation variation(shader, function, regroups);
  for_each_in_function(shader, function, [&](Id id) {
    Inst& chain = shader[id];
    if (!is_access_chain(chain.op) || chain.operands().size() < 2 || !variation.varies(chain.operand(1))) return;
    const Id variable = base_of(chain);
    if (!has_decoration(shader, variable, spv::Decoration::Binding) || !is_array(shader, held_type(shader, variable)))
      return;
    chain.flags |= Flag::NonUniform;
    add_capability(shader, spv::Capability::ShaderNonUniform);
    add_capability(shader, non_uniform_capability(shader, variable));
  });
}

}  // namespace sheen::rt
