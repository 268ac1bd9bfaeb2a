#pragma once

#include "ir/shader.h"

namespace sheen {

// In the IR an exit may leave any number of constructs. SPIR-V can leave the innermost construct, break or continue the
// innermost loop, and break the innermost switch through ifs. This makes every other exit go in such steps, with a flag
// where one is needed.
bool legalize_exits(Shader& shader, Id function);

}  // namespace sheen
