#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen {

// Writes a module in the shader's version, with dense ids and without unused types and constants. It declares the
// capabilities, extensions and addressing model that are missing. It rewrites the control flow that SPIR-V cannot
// express and completes the entry points' interfaces, which is why the shader is not const. Throws a CompileError if
// the shader holds something that has no valid SPIR-V.
std::vector<uint32_t> write_spirv(Shader& shader);

}  // namespace sheen
