#include "passes/raytracing/positions.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/memory.h"
#include "ir/walk.h"
#include "passes/raytracing/split/flow_graph.h"
#include "passes/raytracing/stage.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

struct PositionFetch {
  Id before;
  bool may_follow_call;  // in which case they have been fetched already
};

std::vector<PositionFetch> find_position_fetches(Shader& shader, Id function, Id local, bool (*loses_hit)(Op)) {
  using Node = FlowGraph::Node;
  FlowGraph graph(shader, function);
  std::map<Node, Id> first_reads;
  std::map<Node, Id> calls;  // each ends its node
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    const auto is_read = [&](Id operand) { return root_of(shader, operand) == local; };
    if (inst.has(Trait::Weak) || is_pointer(shader, inst.type)) return;
    if (std::ranges::any_of(inst.operands(), is_read)) first_reads.emplace(graph.node_of(id), id);
    if (is_shader_call(inst.op) && loses_hit(inst.op)) calls.emplace(graph.node_of(id), id);
  });
  const auto reads = [&](Node node) { return first_reads.contains(node); };
  const auto reach_until = [&](const std::vector<Node>& starts, auto is_last) {
    return graph.reach(starts, FlowGraph::Direction::Forward, [&](Node from, Node /*to*/) { return !is_last(from); });
  };
  std::vector<Node> resumed;
  for (const auto& [node, call] : calls) resumed.push_back(graph.successors(node).front());
  const std::vector<Node> found = reach_until(resumed, [](Node) { return false; });
  const std::set<Node> after_calls(found.begin(), found.end());

  std::vector<PositionFetch> fetches;
  for (const Node node : reach_until({0}, [&](Node last) { return reads(last) || calls.contains(last); })) {
    if (reads(node)) fetches.push_back({first_reads.at(node), after_calls.contains(node)});
    if (reads(node) || !calls.contains(node)) continue;
    const std::vector<Node> later = reach_until({node}, reads);
    if (std::ranges::none_of(later, reads)) continue;
    if (std::ranges::any_of(later, [&](Node last) { return !reads(last) && graph.successors(last).empty(); })) {
      fail(
          "gl_HitTriangleVertexPositionsEXT is read on only some paths after a call that replaces the hit; copy it "
          "to a variable before the call");
    }
    fetches.push_back({calls.at(node), after_calls.contains(node)});
  }
  return fetches;
}

}  // namespace

void fetch_positions_late(Shader& shader, Id function, Id local, bool (*loses_hit)(Op),
                          const std::function<Id(Code&)>& fetch) {
  const std::vector<PositionFetch> fetches = find_position_fetches(shader, function, local, loses_hit);
  Builder start(shader, start_of(shader, function));
  const Id is_fetched = start.variable(bool_type(shader));
  start.store(is_fetched, bool_constant(shader, false));
  for (const auto [before, may_follow_call] : fetches) {
    Code code(shader, before);
    const auto fill = [&] { code.store(local, fetch(code)); };
    may_follow_call ? code.when(code.load(is_fetched), nullptr, fill) : fill();
    code.store(is_fetched, bool_constant(shader, true));
  }
}

}  // namespace sheen::rt
