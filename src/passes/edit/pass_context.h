#pragma once

#include "analysis/analyses.h"

namespace sheen {

struct LoweringOptions;

// What a pass works on. A pass is a free function that returns whether it changed anything.
struct PassContext {
  Shader& shader;
  Analyses analyses{shader};
  bool prefer_size = false;
  bool must_unroll = false;  // the shader is illegal until the loops that ask for it are unrolled, at any size
  const LoweringOptions* lowering = nullptr;
};

}  // namespace sheen
