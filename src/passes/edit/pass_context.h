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
  bool trusts_novelty = false;       // not after passes that assign operands in place, as lowerings do
  std::vector<InterfaceMove> moves;  // of the pass that is running
};

}  // namespace sheen
