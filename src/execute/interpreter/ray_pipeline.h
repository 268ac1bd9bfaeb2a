#pragma once

#include "execute/device/ray_tracing.h"
#include "execute/interpreter/options.h"

namespace sheen::run::cpu {

// Runs the shaders as they are, one invocation at a time, with the host's stack for their calls.
std::unique_ptr<ComputePipeline> load_ray_pipeline(const RayPipeline& source, Options options);

}  // namespace sheen::run::cpu
