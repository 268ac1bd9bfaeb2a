#include "passes/raytracing/split/flow_graph.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {

class FlowGraph::Collector {
 public:
  Collector(const Shader& shader, FlowGraph& graph) : shader_(shader), graph_(graph) {}

  void enter_block(Id block) {
    const Id owner = shader_[block].owner();
    if (shader_.op(owner) == Op::Function) return;
    current_ = graph_.nodes_of_[block] = graph_.node_of(owner);
    go_on_in(node_at(block));
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    graph_.nodes_of_[id] = current_;
    if (is_exit(inst.op)) link(node_at(exit_label(inst)));
    if (is_conditional_exit(inst.op) || is_shader_call(inst.op)) go_on_in(add_node());
    if (is_shader_call(inst.op)) graph_.nodes_[current_].call_before = ++calls_;
  }

  void leave(Id construct) { current_ = node_at(construct); }

 private:
  Node add_node() {
    graph_.nodes_.emplace_back();
    return static_cast<Node>(graph_.nodes_.size() - 1);
  }
  Node node_at(Id label) {
    Node& node = labels_[label];
    if (node == 0) node = add_node();
    return node;
  }
  void link(Node next) {
    graph_.nodes_[current_].successors.push_back(next);
    graph_.nodes_[next].predecessors.push_back(current_);
  }
  void go_on_in(Node next) {
    link(next);
    current_ = next;
  }

  const Shader& shader_;
  FlowGraph& graph_;
  SideTable<Node> labels_;
  Node current_ = 0;
  uint32_t calls_ = 0;
};

FlowGraph::FlowGraph(Shader& shader, Id function) {
  Collector collector(shader, *this);
  walk(shader, body_of(shader, function), collector);
}

std::vector<FlowGraph::Node> FlowGraph::reach(std::vector<Node> starts, Direction direction, const Edges& chosen) {
  ++searches_;
  const auto was_found = [&](Node node) { return std::exchange(nodes_[node].search, searches_) == searches_; };
  std::vector<Node> found = std::move(starts);
  std::erase_if(found, was_found);
  for (size_t index = 0; index < found.size(); ++index) {
    const Links& links = nodes_[found[index]];
    for (const Node next : direction == Direction::Forward ? links.successors : links.predecessors) {
      if (chosen(found[index], next) && !was_found(next)) found.push_back(next);
    }
  }
  return found;
}

std::vector<uint32_t> FlowGraph::calls_before(const std::vector<Node>& nodes) const {
  std::vector<uint32_t> calls;
  for (const Node node : nodes) {
    if (call_before(node) != 0) calls.push_back(call_before(node));
  }
  std::ranges::sort(calls);
  return calls;
}

}  // namespace sheen::rt
