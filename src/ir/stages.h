// The one table of shader stages: what files, pragmas and messages call them, and their execution models.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <spirv/unified1/spirv.hpp11>

namespace sheen {

enum class Stage : uint8_t {
  Vertex,
  TessControl,
  TessEvaluation,
  Geometry,
  Fragment,
  Compute,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Task,
  Mesh,
};

struct StageInfo {
  spv::ExecutionModel model;
  std::string_view extension;  // of a file's name, without the dot
  std::string_view word;       // in `#pragma shader_stage(...)`
  std::string_view name;       // in messages
};

// Indexed by Stage.
inline constexpr auto stage_table = std::to_array<StageInfo>({
    {spv::ExecutionModel::Vertex, "vert", "vertex", "vertex"},
    {spv::ExecutionModel::TessellationControl, "tesc", "tesscontrol", "tessellation control"},
    {spv::ExecutionModel::TessellationEvaluation, "tese", "tesseval", "tessellation evaluation"},
    {spv::ExecutionModel::Geometry, "geom", "geometry", "geometry"},
    {spv::ExecutionModel::Fragment, "frag", "fragment", "fragment"},
    {spv::ExecutionModel::GLCompute, "comp", "compute", "compute"},
    {spv::ExecutionModel::RayGenerationKHR, "rgen", "raygen", "ray generation"},
    {spv::ExecutionModel::IntersectionKHR, "rint", "intersect", "intersection"},
    {spv::ExecutionModel::AnyHitKHR, "rahit", "anyhit", "any-hit"},
    {spv::ExecutionModel::ClosestHitKHR, "rchit", "closest", "closest-hit"},
    {spv::ExecutionModel::MissKHR, "rmiss", "miss", "miss"},
    {spv::ExecutionModel::CallableKHR, "rcall", "callable", "callable"},
    {spv::ExecutionModel::TaskEXT, "task", "task", "task"},
    {spv::ExecutionModel::MeshEXT, "mesh", "mesh", "mesh"},
});

constexpr const StageInfo& stage_info(Stage stage) { return stage_table[static_cast<size_t>(stage)]; }

// The ray-tracing stages alone, to index the shaders of a group by.
enum RayStage : uint8_t { RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable, RayStageCount };

constexpr const StageInfo& stage_info(RayStage stage) {
  return stage_table[static_cast<size_t>(Stage::RayGeneration) + stage];
}
constexpr bool is_ray_stage(spv::ExecutionModel model) {
  return model >= stage_info(RayGeneration).model && model <= stage_info(Callable).model;
}

// None for kernels. NV's task and mesh shaders count as EXT's.
std::optional<Stage> stage_of(spv::ExecutionModel model);

// These take "frag" or "fragment". The second throws a CompileError with unknown_stage's message.
std::optional<Stage> find_stage(std::string_view name);
Stage stage_named(std::string_view name);
std::string unknown_stage(std::string_view name);

}  // namespace sheen
