// A fragment shader has to begin and end its interlock exactly once, but HLSL front ends bracket each access to an
// ordered view. Where the brackets are not one such pair already, this replaces them with a pair that encloses them
// all, outside all control flow.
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

class InterlockPlacer {
 public:
  explicit InterlockPlacer(PassContext& context) : shader_(context.shader) {
    for (const Id function : context.analyses.call_graph().bottom_up()) {
      for_each_in_function(shader_, function, [&](Id id) {
        if (is_or_calls_bracket(id)) has_brackets_[function] = true;
      });
    }
  }

  bool run() {
    SideTable<bool> is_fragment;
    for (const Id entry_point : shader_.entry_points) {
      if (model_of(shader_, entry_point) == spv::ExecutionModel::Fragment)
        is_fragment[entry_function_of(shader_[entry_point])] = true;
    }
    bool progress = false;
    for (const Id function : shader_.functions) {
      if (!has_brackets_.get(function)) continue;
      if (is_fragment.get(function) && has_one_pair(function)) continue;
      const std::vector<Id> brackets = find_in(function, is_bracket);
      if (is_fragment.get(function)) enclose_brackets(function);
      for (const Id bracket : brackets) shader_.remove(bracket);
      progress |= is_fragment.get(function) || !brackets.empty();
    }
    return progress;
  }

 private:
  bool is_or_calls_bracket(Id id) const {
    const Inst& inst = shader_[id];
    return is_bracket(inst.op) || (inst.op == Op::FunctionCall && has_brackets_.get(callee_of(inst)));
  }

  bool has_one_pair(Id function) {
    PairChecker checker(shader_, has_brackets_);
    walk(shader_, body_of(shader_, function), checker);
    return checker.is_sound;
  }

  std::vector<Id> find_in(Id function, bool (*matches)(Op)) {
    return find_in_function(shader_, function, [&](Id id) { return matches(shader_.op(id)); });
  }

  void enclose_brackets(Id function) {
    const Id body = body_of(shader_, function);
    const Structure structure(shader_, function);
    const auto outermost = [&](Id id) {
      while (structure.parent(id) != body) id = structure.parent(id);
      return id;
    };
    const std::vector<Id> sites = find_in_function(shader_, function, [&](Id id) { return is_or_calls_bracket(id); });
    Id first = outermost(sites.front());
    Id end = shader_[outermost(sites.back())].next;
    const std::vector<Id> returns = find_in(function, [](Op op) { return op == Op::Return; });
    const bool returns_early = !returns.empty() && structure.precedes(returns.front(), end);
    if (returns_early && structure.precedes(returns.front(), first)) first = outermost(returns.front());
    for (const Id kill : find_in(function, [](Op op) { return op == Op::Kill || op == Op::TerminateInvocation; })) {
      if (!structure.precedes(kill, first) && (returns_early || structure.precedes(kill, end)))
        Builder(shader_, kill).emit(end_op);
    }
    Builder(shader_, first).emit(begin_op);
    end = returns_early ? gather_returns(shader_, function, first, returns) : after_params(shader_, shader_[end].prev);
    Builder(shader_, end).emit(end_op);
  }

  Shader& shader_;
  SideTable<bool> has_brackets_;  // by function, its callees' included
};

}  // namespace

bool declares_interlock(const Shader& shader) {
  return shader.has_capability(spv::Capability::FragmentShaderPixelInterlockEXT) ||
         shader.has_capability(spv::Capability::FragmentShaderSampleInterlockEXT) ||
         shader.has_capability(spv::Capability::FragmentShaderShadingRateInterlockEXT);
}

bool place_interlocks(PassContext& context) { return InterlockPlacer(context).run(); }

}  // namespace sheen
