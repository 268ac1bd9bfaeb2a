#pragma once

#include "analysis/analyses.h"

namespace sheen {

// What a pass works on. A pass is a free function that returns whether it changed anything.
struct PassContext {
  Shader& shader;
  Analyses analyses{shader};
  bool prefer_size = false;
  bool for_opengl = false;
};

}  // namespace sheen
