// Replaces an if whose arms are cheap and harmless with their code and a select for each result. A branch costs a GPU
// about as much as a few additions, and when invocations disagree it runs both arms anyway.

#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"
#include "passes/opt/speculation.h"

namespace sheen {
namespace {

class IfConverter {
 public:
  explicit IfConverter(Shader& shader) : shader_(shader), memory_(shader), uniformity_(shader) {}

  bool progress = false;

  void visit(Id id) {
    if (shader_.op(id) == Op::Exit) merge_with_conditional_exit(id);
  }

  void leave(Id construct) {
    if (shader_.op(construct) == Op::If && can_convert(construct)) convert(construct);
  }

 private:
  bool is_cheap_arm(Id branch, Id arm) {
    const Id terminator = terminator_of(shader_, arm);
    return shader_.op(terminator) == Op::Exit && exit_label(shader_[terminator]) == branch &&
           can_speculate_arm(shader_, memory_, branch, arm, terminator);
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
    return is_cheap_arm(branch, then_block(inst)) && is_cheap_arm(branch, else_block(inst)) && can_select(branch) &&
           is_worth_flattening(shader_, uniformity_, branch, added_work(branch));
  }

  // Arms that only choose between values need a move for each, which costs what a select does.
  uint32_t added_work(Id branch) const {
    uint32_t work = 0;
    for (const Id arm : blocks_of(shader_[branch])) work += work_in_arm(shader_, arm, terminator_of(shader_, arm));
    if (work == 0) return 0;
    for (const Id param : params_of(shader_, branch)) work += scalars_in(shader_, shader_.type_of(param));
    return work;
  }

  Id select(Builder& builder, Id condition, Id if_true, Id if_false, Id param) {
    if (if_true == if_false || is_undef(shader_, if_false)) return if_true;
    if (is_undef(shader_, if_true)) return if_false;
    if (if_false == condition) return builder.emit(Op::LogicalAnd, shader_.type_of(param), {condition, if_true});
    if (if_true == condition) return builder.emit(Op::LogicalOr, shader_.type_of(param), {condition, if_false});
    return builder.emit(Op::Select, shader_.type_of(param), {condition, if_true, if_false}, {}, shader_[param].flags);
  }

  void convert(Id branch) {
    const Inst& inst = shader_[branch];
    for (const Id arm : blocks_of(inst)) speculate_arm(shader_, branch, arm, terminator_of(shader_, arm));
    const std::span<const Id> if_true = edge_values(shader_[terminator_of(shader_, then_block(inst))]);
    const std::span<const Id> if_false = edge_values(shader_[terminator_of(shader_, else_block(inst))]);
    Builder builder(shader_, branch);
    for (size_t index = 0; const Id param : params_of(shader_, branch)) {
      shader_.replace(param, select(builder, condition_of(inst), if_true[index], if_false[index], param));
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
  UniformityGuess uniformity_;
};

}  // namespace

bool convert_ifs(PassContext& context, Id function) {
  if (!context.analyses.inventory(function).holds_construct()) return false;
  IfConverter converter(context.shader);
  walk(context.shader, body_of(context.shader, function), converter);
  return converter.progress;
}

}  // namespace sheen
