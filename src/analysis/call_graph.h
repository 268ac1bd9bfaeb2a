#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen {

// Which functions are reachable, and how often each is named.
class CallGraph {
 public:
  // Throws a CompileError if a function calls itself, directly or not.
  explicit CallGraph(Shader& shader);

  // The reachable functions, each after those that it calls.
  const std::vector<Id>& bottom_up() const { return bottom_up_; }
  bool is_reachable(Id function) const { return nodes_.get(function).state == State::Done; }
  // Calls from reachable functions.
  uint32_t call_count(Id function) const { return nodes_.get(function).call_count; }
  // Whether something other than a call needs it: it is an entry point, is linked or is an op's callback.
  bool is_root(Id function) const { return nodes_.get(function).is_root; }
  // For each call in a reachable function, its callee.
  std::span<const Id> callees_of(Id function) const {
    return std::span(callees_).subspan(nodes_.get(function).first_callee, nodes_.get(function).callee_count);
  }

  bool operator==(const CallGraph& other) const;

 private:
  enum class State : uint8_t { Unseen, Open, Done };
  struct Node {
    uint32_t call_count = 0;
    uint32_t first_callee = 0;
    uint32_t callee_count = 0;
    bool is_root = false;
    State state = State::Unseen;
  };

  friend void check_no_recursion(Shader& shader);
  CallGraph() = default;
  void explore(Shader& shader, Id root);

  SideTable<Node> nodes_;
  std::vector<Id> bottom_up_;
  std::vector<Id> callees_;
  std::vector<Id> mentioned_;  // by non-semantic instructions, which call nothing; yet to be explored
};

// Throws a CompileError if any function, reachable or not, calls itself.
void check_no_recursion(Shader& shader);

}  // namespace sheen
