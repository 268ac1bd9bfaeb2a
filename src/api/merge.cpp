#include "sheen/merge.h"

#include <algorithm>

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "passes/interface/clspv_reflection.h"
#include "passes/interface/merge.h"
#include "passes/interface/stages.h"
#include "reports/moves.h"

namespace sheen {
namespace {

// As the reader leaves a shader, which is how the merger wants it.
Shader read_for_merging(const MergeInput& input, Options options, Result& result, std::vector<InterfaceMove>& moves) {
  Result own;
  options.validate = false;  // Vulkan allows no imports
  Shader shader = Session(input.path, std::move(options), own).read(input.bytes);
  result.diagnostics.insert(result.diagnostics.end(), own.diagnostics.begin(), own.diagnostics.end());
  result.includes.insert(result.includes.end(), own.includes.begin(), own.includes.end());
  if (!input.entry_point.empty()) {
    if (shader.entry_points.size() != 1)
      fail("it has {} entry points, so one name will not do", shader.entry_points.size());
    PassContext context{shader};
    rename_entry_point(context, {.to = std::string(input.entry_point)});
    update_clspv_reflection(shader, context.moves);
    moves.insert(moves.end(), context.moves.begin(), context.moves.end());
  }
  return read_binary(module_of(shader));
}

}  // namespace

Result merge(std::span<const MergeInput> inputs, const Options& options, const MergeOptions& merging) {
  return result_of("", options, [&](Result& result) {
    if (inputs.empty()) fail("there is nothing to merge");
    std::vector<PassMoves> moves{{"merge"}};
    std::vector<MergedShader> parts;
    for (const MergeInput& input : inputs)
      parts.push_back(
          {input.path, blaming(input.path, [&] { return read_for_merging(input, options, result, moves[0].moves); })});
    if (moves[0].moves.empty()) moves.clear();
    std::ranges::sort(result.includes);
    result.includes.erase(std::ranges::unique(result.includes).begin(), result.includes.end());

    Shader merged = merge_shaders(parts, merging.library);
    Options for_merged = options;
    if (merging.library && options.target_env.empty()) for_merged.target_env = "spv1.6";
    Session session("merged.spv", for_merged, result, {.output_in_messages = "the merged module"});
    Shader shader = session.read(module_of(merged));
    session.optimise(shader, [&](Shader& input, PipelineOptions pipeline) {
      pipeline.moves = &moves;
      return run_pipeline(input, pipeline);
    });
    result.output = session.write(shader, options.format);
    result.moves = describe_moves(moves);
  });
}

}  // namespace sheen
