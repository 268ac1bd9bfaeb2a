#pragma once

#include "execute/scripts/build_shader.h"
#include "sheen/execute.h"

namespace sheen {

// Throws a CompileError, and then has replaced no file.
void run_shader(const ShaderRun& request, run::Device& device, Options options, script::Context& context);

}  // namespace sheen
