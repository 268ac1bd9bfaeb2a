// The ways to run a ray-tracing pipeline on a device.
#pragma once

#include "execute/device/ray_tracing.h"
#include "execute/scripts/build_shader.h"
#include "passes/raytracing/fuse.h"
#include "sheen/execute.h"

namespace sheen::script {

// Whichever the way, a dispatch gives the size of the launch and the tables. `settings` are for fusing, and their
// recursion depth is ignored.
std::unique_ptr<run::ComputePipeline> load_ray_pipeline(run::Device& device, run::RayPipeline source, RayTracing way,
                                                        const Options& options, Context& context,
                                                        const rt::FuseSettings& settings = {});

}  // namespace sheen::script
