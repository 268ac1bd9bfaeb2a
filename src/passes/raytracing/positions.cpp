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

class PositionFlow {
 public:
  PositionFlow(Shader& shader, Id function, Id local, bool (*loses_hit)(Op)) : graph_(shader, function) {
    for_each_in_function(shader, function, [&](Id id) {
      const Inst& inst = shader[id];
      const auto is_read = [&](Id operand) { return root_of(shader, operand) == local; };
      if (inst.has(Trait::Weak) || is_pointer(shader, inst.type)) return;
      if (std::ranges::any_of(inst.operands(), is_read)) first_reads_.emplace(graph_.node_of(id), id);
      if (is_shader_call(inst.op) && loses_hit(inst.op)) calls_.emplace(graph_.node_of(id), id);
    });
  }

  std::vector<PositionFetch> find_fetches() {
    std::vector<Node> resumed;
    for (const auto& [node, call] : calls_) resumed.push_back(graph_.successors(node).front());
    const std::vector<Node> found = reach_until(resumed, [](Node) { return false; });
    const std::set<Node> after_calls(found.begin(), found.end());

    std::vector<PositionFetch> fetches;
    for (const Node node : reach_until({0}, [&](Node last) { return reads(last) || calls_.contains(last); })) {
      if (reads(node)) {
        fetches.push_back({first_reads_.at(node), after_calls.contains(node)});
      } else if (calls_.contains(node) && are_read_after(node)) {
        fetches.push_back({calls_.at(node), after_calls.contains(node)});
      }
    }
    return fetches;
  }

 private:
  using Node = FlowGraph::Node;

  bool reads(Node node) const { return first_reads_.contains(node); }

  std::vector<Node> reach_until(std::vector<Node> starts, const std::function<bool(Node)>& is_last) {
    return graph_.reach(std::move(starts), FlowGraph::Direction::Forward,
                        [&](Node from, Node /*to*/) { return !is_last(from); });
  }

  bool are_read_after(Node call) {
    const std::vector<Node> later = reach_until({call}, [&](Node node) { return reads(node); });
    if (std::ranges::none_of(later, [&](Node node) { return reads(node); })) return false;
    if (std::ranges::any_of(later, [&](Node node) { return !reads(node) && graph_.successors(node).empty(); })) {
      fail(
          "gl_HitTriangleVertexPositionsEXT is read on only some paths after a call that replaces the hit; copy it "
          "to a variable before the call");
    }
    return true;
  }

  FlowGraph graph_;
  std::map<Node, Id> first_reads_;
  std::map<Node, Id> calls_;  // each ends its node
};

}  // namespace

void fetch_positions_late(Shader& shader, Id function, Id local, bool (*loses_hit)(Op),
                          const std::function<Id(Code&)>& fetch) {
  const std::vector<PositionFetch> fetches = PositionFlow(shader, function, local, loses_hit).find_fetches();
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
