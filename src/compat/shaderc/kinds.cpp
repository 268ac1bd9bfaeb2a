#include <algorithm>

#include "compat/shaderc/objects.h"
#include "ir/stages.h"

namespace sheen::shaderc {
namespace {

struct Kinds {
  Stage stage;
  shaderc_shader_kind forced;
  shaderc_shader_kind by_default;
};

constexpr auto kinds = std::to_array<Kinds>({
    {Stage::Vertex, shaderc_vertex_shader, shaderc_glsl_default_vertex_shader},
    {Stage::TessControl, shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader},
    {Stage::TessEvaluation, shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader},
    {Stage::Geometry, shaderc_geometry_shader, shaderc_glsl_default_geometry_shader},
    {Stage::Fragment, shaderc_fragment_shader, shaderc_glsl_default_fragment_shader},
    {Stage::Compute, shaderc_compute_shader, shaderc_glsl_default_compute_shader},
    {Stage::RayGeneration, shaderc_raygen_shader, shaderc_glsl_default_raygen_shader},
    {Stage::Intersection, shaderc_intersection_shader, shaderc_glsl_default_intersection_shader},
    {Stage::AnyHit, shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader},
    {Stage::ClosestHit, shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader},
    {Stage::Miss, shaderc_miss_shader, shaderc_glsl_default_miss_shader},
    {Stage::Callable, shaderc_callable_shader, shaderc_glsl_default_callable_shader},
    {Stage::Task, shaderc_task_shader, shaderc_glsl_default_task_shader},
    {Stage::Mesh, shaderc_mesh_shader, shaderc_glsl_default_mesh_shader},
});

std::string stage_with(shaderc_shader_kind Kinds::* column, shaderc_shader_kind kind) {
  const auto found = std::ranges::find(kinds, kind, column);
  return std::string(found == kinds.end() ? "" : stage_info(found->stage).extension);
}

}  // namespace

std::string forced_stage(shaderc_shader_kind kind) { return stage_with(&Kinds::forced, kind); }
std::string default_stage(shaderc_shader_kind kind) { return stage_with(&Kinds::by_default, kind); }

}  // namespace sheen::shaderc
