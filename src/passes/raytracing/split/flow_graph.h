// A function as a graph of straight runs of code. A run begins after each call, so what is live across a call is what
// is live on entry to that run.
#pragma once

#include <functional>
#include <vector>

#include "ir/shader.h"

namespace sheen::rt {

class FlowGraph {
 public:
  using Node = uint32_t;  // the function starts in 0
  using Edges = std::function<bool(Node from, Node to)>;
  enum class Direction : uint8_t { Forward, Backward };

  FlowGraph(Shader& shader, Id function);

  // For a Block, the node that computes its entry values.
  Node node_of(Id id) const { return nodes_of_.get(id); }
  // Calls count from 1, in program order. 0 if the node does not begin after a call.
  uint32_t call_before(Node node) const { return nodes_[node].call_before; }
  const std::vector<Node>& successors(Node node) const { return nodes_[node].successors; }

  // The nodes in `starts` and all that the chosen edges lead to from them, each once.
  std::vector<Node> reach(std::vector<Node> starts, Direction direction, const Edges& chosen);
  // The calls before these nodes, sorted.
  std::vector<uint32_t> calls_before(const std::vector<Node>& nodes) const;

 private:
  struct Links {
    std::vector<Node> predecessors;
    std::vector<Node> successors;
    uint32_t call_before = 0;
    uint32_t search = 0;  // the last that found it
  };
  class Collector;

  std::vector<Links> nodes_{1};
  SideTable<Node> nodes_of_;
  uint32_t searches_ = 0;
};

}  // namespace sheen::rt
