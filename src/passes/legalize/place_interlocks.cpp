// A fragment shader has to begin and end its interlock exactly once, but HLSL front ends bracket each access to an
// ordered view. Where the brackets are not one such pair already, this replaces them with a pair that encloses them
// all, outside all control flow.
#include <algorithm>
#include <vector>

#include "ir/builder.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/reroute.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

constexpr Op begin_op = Op::BeginInvocationInterlockEXT;
constexpr Op end_op = Op::EndInvocationInterlockEXT;

bool is_bracket(Op op) { return op == begin_op || op == end_op; }

// Whether every path through a function that returns has run one begin and then one end.
class PairChecker {
 public:
  PairChecker(const Shader& shader, const SideTable<bool>& has_brackets)
      : shader_(shader), has_brackets_(has_brackets) {}

  bool is_sound = true;

  void enter_block(Id block) {
    if (const Id owner = shader_[block].owner(); shader_.op(owner) != Op::Function) phase_ = on_entry_.get(owner);
    reach(block);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Construct)) on_entry_[id] = phase_;
    if (is_exit(inst.op)) reach(exit_label(inst));
    if (inst.op == begin_op) step(Phase::Before, Phase::Inside);
    if (inst.op == end_op) step(Phase::Inside, Phase::After);
    if (inst.op == Op::Return) step(Phase::After, Phase::After);
    if (inst.op == Op::FunctionCall && has_brackets_.get(callee_of(inst))) is_sound = false;
  }

  void leave(Id construct) { phase_ = at_label_.get(construct); }

 private:
  enum class Phase : uint8_t { Unreached, Before, Inside, After };

  void step(Phase from, Phase to) {
    if (phase_ == Phase::Unreached) return;
    is_sound &= phase_ == from;
    phase_ = to;
  }

  void reach(Id label) {
    if (phase_ == Phase::Unreached) return;
    is_sound &= at_label_.get(label) == Phase::Unreached || at_label_.get(label) == phase_;
    at_label_[label] = phase_;
  }

  const Shader& shader_;
  const SideTable<bool>& has_brackets_;
  SideTable<Phase> on_entry_;  // by construct
  SideTable<Phase> at_label_;
  Phase phase_ = Phase::Before;
};

std::vector<Id> find_ops(Shader& shader, Id function, bool (*matches)(Op)) {
  return find_in_function(shader, function, [&](Id id) { return matches(shader.op(id)); });
}

void enclose_brackets(Shader& shader, Id function, const std::vector<Id>& sites) {
  const Id body = body_of(shader, function);
  const Structure structure(shader, function);
  const auto outermost = [&](Id id) {
    while (structure.parent(id) != body) id = structure.parent(id);
    return id;
  };
  Id first = outermost(sites.front());
  Id end = shader[outermost(sites.back())].next;
  const std::vector<Id> returns = find_ops(shader, function, [](Op op) { return op == Op::Return; });
  const bool returns_early = !returns.empty() && structure.precedes(returns.front(), end);
  if (returns_early && structure.precedes(returns.front(), first)) first = outermost(returns.front());
  for (const Id kill :
       find_ops(shader, function, [](Op op) { return op == Op::Kill || op == Op::TerminateInvocation; })) {
    if (!structure.precedes(kill, first) && (returns_early || structure.precedes(kill, end)))
      Builder(shader, kill).emit(end_op);
  }
  Builder(shader, first).emit(begin_op);
  end = returns_early ? gather_returns(shader, function, first, returns) : after_params(shader, shader[end].prev);
  Builder(shader, end).emit(end_op);
}

}  // namespace

bool declares_interlock(const Shader& shader) {
  return shader.has_capability(spv::Capability::FragmentShaderPixelInterlockEXT) ||
         shader.has_capability(spv::Capability::FragmentShaderSampleInterlockEXT) ||
         shader.has_capability(spv::Capability::FragmentShaderShadingRateInterlockEXT);
}

bool place_interlocks(PassContext& context) {
  Shader& shader = context.shader;
  SideTable<bool> has_brackets;  // by function, its callees' included
  const auto find_sites = [&](Id function) {
    return find_in_function(shader, function, [&](Id id) {
      return is_bracket(shader.op(id)) ||
             (shader.op(id) == Op::FunctionCall && has_brackets.get(callee_of(shader[id])));
    });
  };
  for (const Id function : context.analyses.call_graph().bottom_up())
    has_brackets[function] = !find_sites(function).empty();
  bool progress = false;
  for (const Id function : shader.functions) {
    if (!has_brackets.get(function)) continue;
    const bool is_fragment = std::ranges::any_of(shader.entry_points, [&](Id id) {
      return entry_function_of(shader[id]) == function && model_of(shader, id) == spv::ExecutionModel::Fragment;
    });
    const std::vector<Id> brackets = find_ops(shader, function, is_bracket);
    if (is_fragment) {
      PairChecker checker(shader, has_brackets);
      walk(shader, body_of(shader, function), checker);
      if (checker.is_sound) continue;
      enclose_brackets(shader, function, find_sites(function));
    }
    for (const Id bracket : brackets) shader.remove(bracket);
    progress |= is_fragment || !brackets.empty();
  }
  return progress;
}

}  // namespace sheen
