#include "passes/raytracing/steps.h"

#include "ir/check/verify.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"

namespace sheen {
namespace {

// Shaders are optimised at any level: that is what brings HLSL into shape, and finds constant ray flags.
rt::Optimiser optimiser_for(const Options& options) {
  return [&options](Shader& shader) {
    run_pipeline(shader, {.exact_float = options.exact_float, .check_passes = options.check_passes});
  };
}

void check(Shader& shader, const Options& options) {
  resolve_all_operands(shader);
  if (options.check_passes) verify(shader);
}

}  // namespace

SplitShader split_stage(Shader& module, std::string_view entry_point, const rt::ImportOptions& import,
                        const Options& options) {
  SplitShader split{rt::extract_entry_point(module, rt::find_stage(module, entry_point), import)};
  split.calls = rt::lower_shader_calls(split.shader, options.level == Level::Off ? nullptr : optimiser_for(options));
  check(split.shader, options);
  return split;
}

rt::FusedShader fuse_stages(rt::Pipeline& pipeline, const Options& options) {
  rt::FusedShader fused = rt::fuse(pipeline, optimiser_for(options));
  check(fused.shader, options);
  return fused;
}

}  // namespace sheen
