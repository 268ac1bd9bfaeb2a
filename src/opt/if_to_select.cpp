// Replaces an if whose arms are cheap and harmless with their code and a select for each result. A branch costs a GPU
// about as much as a few additions, and when invocations disagree it runs both arms anyway.
#include <algorithm>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "opt/passes.h"
#include "transform/reroute.h"

namespace sheen {
namespace {

constexpr uint32_t most_speculated = 8;  // in each arm
constexpr uint32_t most_speculated_on_request = 64;

// Moves between registers, which a driver makes vanish.
bool is_free(Op op) {
  return is_access_chain(op) || op == Op::CompositeExtract || op == Op::CompositeConstruct ||
         op == Op::CompositeInsert || op == Op::VectorShuffle || op == Op::Bitcast;
}

bool asks_for(const Inst& branch, spv::SelectionControlMask control) {
  return (branch.literal(0) & static_cast<uint32_t>(control)) != 0;
}

class IfConverter {
 public:
  explicit IfConverter(Shader& shader) : shader_(shader), memory_(shader) {}

  bool progress = false;

  void visit(Id id) {
    if (shader_.op(id) == Op::Exit) merge_with_conditional_exit(id);
  }

  void leave(Id construct) {
    if (shader_.op(construct) == Op::If && can_convert(construct)) convert(construct);
  }

 private:
  bool can_speculate(const Inst& inst, bool on_request) {
    if (inst.op == Op::Load) return is_plain_access(inst) && memory_.is_always_loadable(inst.operand(0));
    return inst.has(Trait::Speculatable) && (on_request || !inst.has(Trait::Expensive));
  }

  bool is_cheap_arm(Id branch, Id arm) {
    const bool on_request = asks_for(shader_[branch], spv::SelectionControlMask::Flatten);
    const Id terminator = terminator_of(shader_, arm);
    if (shader_.op(terminator) != Op::Exit || exit_label(shader_[terminator]) != branch) return false;
    uint32_t cost = 0;
    uint32_t length = 0;
    for (const Id id : instructions_in(shader_, arm)) {
      const Inst& inst = shader_[id];
      if (id == terminator || inst.has(Trait::Weak)) continue;
      cost += is_free(inst.op) ? 0 : 1;
      if (!can_speculate(inst, on_request) || cost > (on_request ? most_speculated_on_request : most_speculated) ||
          ++length > 4 * most_speculated_on_request) {
        return false;
      }
    }
    return true;
  }

  bool can_select(Id label) const {
    for (const Id param : params_of(shader_, label)) {
      if (shader_[param].flags.any(Flag::Pinned) || !type_allows(shader_, shader_.type_of(param), TypeUse::Select))
        return false;
    }
    return true;
  }

  bool can_convert(Id branch) {
    const Inst& inst = shader_[branch];
    return !asks_for(inst, spv::SelectionControlMask::DontFlatten) && is_cheap_arm(branch, inst.operand(1)) &&
           is_cheap_arm(branch, inst.operand(2)) && can_select(branch);
  }

  Id select(Builder& builder, Id condition, Id if_true, Id if_false, Id param) {
    if (if_true == if_false) return if_true;
    return builder.emit(Op::Select, shader_.type_of(param), {condition, if_true, if_false}, {}, shader_[param].flags);
  }

  void convert(Id branch) {
    const Inst& inst = shader_[branch];
    for (const Id arm : blocks_of(inst)) {
      // What they say of a variable holds on one path only.
      for (const Id id : instructions_in(shader_, arm)) {
        if (shader_[id].has(Trait::Weak)) shader_.remove(id);
      }
      inline_block(shader_, arm, branch);
    }
    const std::span<const Id> if_true = edge_values(shader_[terminator_of(shader_, inst.operand(1))]);
    const std::span<const Id> if_false = edge_values(shader_[terminator_of(shader_, inst.operand(2))]);
    Builder builder(shader_, branch);
    for (size_t index = 0; const Id param : params_of(shader_, branch)) {
      shader_.replace(param, select(builder, inst.operand(0), if_true[index], if_false[index], param));
      ++index;
    }
    shader_.remove(branch);
    progress = true;
  }

  // Two exits in a row to one label are one, with a choice of values. Only for one value is that sure to be shorter.
  void merge_with_conditional_exit(Id id) {
    Inst& exit = shader_[id];
    const Id before = previous_code(shader_, id);
    const Inst& early = shader_[before];
    if (!is_conditional_exit(early.op) || exit_label(early) != exit_label(exit)) return;
    if (params_of(shader_, exit_label(exit)).size() != 1 || !can_select(exit_label(exit))) return;
    Builder builder(shader_, id);
    Id taken = edge_values(early)[0];
    Id not_taken = edge_values(exit)[0];
    if (early.op == Op::ExitUnless) std::swap(taken, not_taken);
    edge_values(exit)[0] = select(builder, exit_condition(early), taken, not_taken, shader_[exit_label(exit)].next);
    shader_.remove(before);
    progress = true;
  }

  Shader& shader_;
  MemoryModel memory_;
};

}  // namespace

bool convert_ifs(PassContext& context, Id function) {
  if (!context.analyses.inventory(function).holds([](const Inst& inst) { return inst.has(Trait::Construct); })) {
    return false;
  }
  IfConverter converter(context.shader);
  walk(context.shader, body_of(context.shader, function), converter);
  return converter.progress;
}

}  // namespace sheen
