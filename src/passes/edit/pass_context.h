#pragma once

#include "analysis/analyses.h"
#include "passes/interface/moves.h"

namespace sheen {

// What a pass works on. A pass is a free function that returns whether it changed anything.
struct PassContext {
  Shader& shader;
  Analyses analyses{shader};
  bool prefer_size = false;
  bool for_opengl = false;
  // Lets `simplify` go by each instruction's Novelty. Lowerings assign operands in place, and so leave it out of date.
  bool trusts_novelty = false;
  std::vector<InterfaceMove> moves;  // of the pass that is running
};

}  // namespace sheen
