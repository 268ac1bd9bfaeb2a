#include "passes/link/link.h"

#include <algorithm>
#include <array>

#include "ir/stages.h"
#include "passes/link/boundary.h"

namespace sheen::linking {
namespace {

using Model = spv::ExecutionModel;

// A round carries a change across one boundary or more. Real pipelines are done after three.
constexpr int most_link_rounds = 12;

struct StageKind {
  Model model;
  std::array<Model, 3> next;

  std::string_view name() const { return stage_info(*stage_of(model)).name; }
};
// In the order of the pipeline.
constexpr auto stage_kinds = std::to_array<StageKind>({
    {Model::Vertex, {Model::TessellationControl, Model::Geometry, Model::Fragment}},
    {Model::TessellationControl, {Model::TessellationEvaluation, Model::Max, Model::Max}},
    {Model::TessellationEvaluation, {Model::Geometry, Model::Fragment, Model::Max}},
    {Model::Geometry, {Model::Fragment, Model::Max, Model::Max}},
    {Model::TaskEXT, {Model::MeshEXT, Model::Max, Model::Max}},
    {Model::MeshEXT, {Model::Fragment, Model::Max, Model::Max}},
    {Model::Fragment, {Model::Max, Model::Max, Model::Max}},
});

const StageKind* kind_of(const Stage& stage) {
  if (const size_t count = stage.shader.entry_points.size(); count != 1)
    throw StageError(stage, formatted("the module has {} entry points; linking needs one", count));
  const auto kind = std::ranges::find(stage_kinds, stage.model(), &StageKind::model);
  if (kind == stage_kinds.end())
    throw StageError(stage, "only vertex, tessellation, geometry, fragment and EXT task and mesh shaders link");
  // These change what an interface means.
  if (stage.shader.has_capability(spv::Capability::GeometryShaderPassthroughNV))
    throw StageError(stage, "a passthrough geometry shader cannot be linked");
  return &*kind;
}

bool trim(Stage& producer, Stage& consumer, const Settings& settings) {
  if (producer.model() == Model::TaskEXT) {
    if (!trim_payload(producer, consumer)) return false;
  } else {
    Boundary boundary(producer, consumer);
    if (!trim_varyings(boundary, settings)) return false;
    settings.optimise(consumer);
  }
  settings.optimise(producer);
  return true;
}

}  // namespace

std::vector<Stage*> in_pipeline_order(std::vector<Stage>& stages) {
  std::vector<Stage*> order;
  for (Stage& stage : stages) {
    const auto kind_at = [](const Stage* placed) { return kind_of(*placed); };
    order.insert(std::ranges::upper_bound(order, kind_of(stage), {}, kind_at), &stage);
  }
  for (size_t index = 1; index < order.size(); ++index) {
    const StageKind& before = *kind_of(*order[index - 1]);
    const StageKind& after = *kind_of(*order[index]);
    if (std::ranges::count(before.next, after.model) != 0) continue;
    throw StageError(*order[index], formatted("a {} shader cannot follow the {} shader {}", after.name(), before.name(),
                                              order[index - 1]->path));
  }
  return order;
}

void link(std::vector<Stage>& stages, const Settings& settings) {
  const std::vector<Stage*> order = in_pipeline_order(stages);
  std::vector<std::pair<Stage*, Stage*>> pairs;
  for (size_t index = 1; index < order.size(); ++index) {
    try {
      const Boundary matched(*order[index - 1], *order[index]);
      pairs.emplace_back(order[index - 1], order[index]);
    } catch (const UnknownPlaces& error) {
      settings.warn(*order[index], formatted("not linked with {}: {}", order[index - 1]->path, error.what()));
    }
  }
  // What is unread spreads backward, and constants forward.
  bool changed = true;
  for (int round = 0; changed && round < most_link_rounds; ++round) {
    changed = false;
    std::ranges::reverse(pairs);
    for (const auto& [producer, consumer] : pairs) changed |= trim(*producer, *consumer, settings);
  }
  if (!settings.pack) return;
  for (const auto& [producer, consumer] : pairs) pack_locations(Boundary(*producer, *consumer));
}

}  // namespace sheen::linking
