#include "analysis/call_graph.h"

#include <algorithm>
#include <utility>

#include "ir/annotations.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen {

CallGraph::CallGraph(Shader& shader) {
  const auto add_root = [&](Id function) {
    nodes_[function].is_root = true;
    explore(shader, function);
  };
  for (const Id entry_point : shader.entry_points) add_root(entry_function_of(shader[entry_point]));
  for (const Id function : shader.functions) {
    if (is_linked(shader, function)) add_root(function);
  }
  for (const Id global : shader.globals) {
    if (!is_ext_inst(shader.op(global))) continue;
    for (const Id operand : shader[global].operands()) {
      if (shader.op(operand) == Op::Function) add_root(operand);
    }
  }
  while (!mentioned_.empty()) add_root(take_last(mentioned_));
}

void CallGraph::explore(Shader& shader, Id root) {
  struct Step {
    Id function;
    bool finishing;
  };
  std::vector<Step> steps = {{root, false}};
  while (!steps.empty()) {
    const Step step = take_last(steps);
    Node& node = nodes_[step.function];
    if (step.finishing) {
      node.state = State::Done;
      bottom_up_.push_back(step.function);
      continue;
    }
    if (node.state == State::Open)
      fail("function {} is recursive, which shaders may not be", describe(shader, step.function));
    if (node.state == State::Done) continue;
    node.state = State::Open;
    node.first_callee = static_cast<uint32_t>(callees_.size());
    steps.push_back({step.function, true});
    for_each_in_function(std::as_const(shader), step.function, [&](Id id) {
      const Inst& inst = shader[id];
      if (inst.op == Op::FunctionCall) {
        ++nodes_[callee_of(inst)].call_count;
        ++node.callee_count;
        callees_.push_back(callee_of(inst));
        steps.push_back({callee_of(inst), false});
      } else if (inst.has(Trait::Unlisted)) {
        for (const Id operand : inst.operands()) {
          if (shader.op(operand) != Op::Function) continue;
          nodes_[operand].is_root = true;
          is_ext_inst(inst.op) ? mentioned_.push_back(operand) : steps.push_back({operand, false});
        }
      }
    });
  }
}

bool CallGraph::operator==(const CallGraph& other) const {
  return bottom_up_.size() == other.bottom_up_.size() && std::ranges::all_of(bottom_up_, [&](Id function) {
           return other.is_reachable(function) && call_count(function) == other.call_count(function) &&
                  is_root(function) == other.is_root(function);
         });
}

void check_no_recursion(Shader& shader) {
  CallGraph graph;
  for (const Id function : shader.functions) graph.explore(shader, function);
}

}  // namespace sheen
