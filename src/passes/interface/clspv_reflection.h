// clspv describes a module's kernels and bindings in the module itself, and its runtimes believe that description.
#pragma once

#include "ir/shader.h"
#include "passes/interface/moves.h"

namespace sheen {

// Brings it up to date after one pass. Throws a CompileError for a move that it cannot express.
void update_clspv_reflection(Shader& shader, std::span<const InterfaceMove> moves);

}  // namespace sheen
