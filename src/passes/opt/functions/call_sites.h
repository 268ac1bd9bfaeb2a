#pragma once

#include <vector>

#include "analysis/call_graph.h"

namespace sheen {

struct CallSite {
  Id call;
  Id caller;
};

// The calls of each function, as they were when this was made.
class CallSites {
 public:
  explicit CallSites(Shader& shader);

  const CallGraph& graph() const { return graph_; }
  const std::vector<CallSite>& of(Id function) const { return sites_.get(function); }
  // Whether these calls are all that depends on the function's signature.
  bool may_change_signature(Id function) const;

 private:
  const Shader& shader_;
  CallGraph graph_;
  SideTable<std::vector<CallSite>> sites_;
};

inline Id argument_of(const Shader& shader, Id call, size_t index) {
  return shader.resolve(shader[call].operand(index + 1));
}

}  // namespace sheen
