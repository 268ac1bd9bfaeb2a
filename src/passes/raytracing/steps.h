// Splitting and fusing in memory, with the optimiser between the steps. Errors throw a CompileError.
#pragma once

#include "passes/raytracing/fuse.h"
#include "passes/raytracing/lower_shader_calls.h"
#include "sheen/compile.h"

namespace sheen {

struct SplitShader {
  Shader shader;
  std::vector<rt::CallCost> calls;
};

// `entry_point` may be empty for the only one.
SplitShader split_stage(Shader& module, std::string_view entry_point, const rt::ImportOptions& import,
                        const Options& options);

// The result has yet to be optimised.
rt::FusedShader fuse_stages(rt::Pipeline& pipeline, const Options& options);

}  // namespace sheen
