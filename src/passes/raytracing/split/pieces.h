#pragma once

#include "passes/raytracing/split/spills.h"

namespace sheen::rt {

struct SplitPlan {
  Shader& shader;
  const Structure& structure;
  WordLayout& layout;
  const Demands& demands;
  const Spills& spills;
  const WordAt& frame_word;
};

// Adds the pieces and their sites to a split that has its frames, and gives the function the first piece as its body.
void make_pieces(const SplitPlan& plan, SplitFunction& split);

}  // namespace sheen::rt
