// Which stages have a keyword, qualifier or built-in variable.
#pragma once

#include <string_view>

#include "glsl/extensions.h"

namespace sheen::glsl {

// A set of stages.
using StageMask = uint16_t;
constexpr StageMask mask_of(Stage stage) { return static_cast<StageMask>(1U << static_cast<uint32_t>(stage)); }
constexpr bool includes(StageMask mask, Stage stage) { return (mask & mask_of(stage)) != 0; }

namespace in_stage {
inline constexpr StageMask vertex = mask_of(Stage::Vertex);
inline constexpr StageMask control = mask_of(Stage::TessControl);
inline constexpr StageMask evaluation = mask_of(Stage::TessEvaluation);
inline constexpr StageMask geometry = mask_of(Stage::Geometry);
inline constexpr StageMask fragment = mask_of(Stage::Fragment);
inline constexpr StageMask compute = mask_of(Stage::Compute);
inline constexpr StageMask generation = mask_of(Stage::RayGeneration);
inline constexpr StageMask intersection = mask_of(Stage::Intersection);
inline constexpr StageMask any_hit = mask_of(Stage::AnyHit);
inline constexpr StageMask closest_hit = mask_of(Stage::ClosestHit);
inline constexpr StageMask miss = mask_of(Stage::Miss);
inline constexpr StageMask callable = mask_of(Stage::Callable);
inline constexpr StageMask task = mask_of(Stage::Task);
inline constexpr StageMask mesh = mask_of(Stage::Mesh);

inline constexpr StageMask tessellation = control | evaluation;
inline constexpr StageMask vertex_processing = vertex | tessellation | geometry;
inline constexpr StageMask workgroups = compute | task | mesh;
inline constexpr StageMask hit = any_hit | closest_hit;
inline constexpr StageMask on_primitive = intersection | hit;
inline constexpr StageMask on_ray = on_primitive | miss;
inline constexpr StageMask ray_tracing = generation | on_ray | callable;
inline constexpr StageMask any = vertex_processing | fragment | workgroups | ray_tracing;
}  // namespace in_stage

// GL_NV_mesh_shader has stages, limits and a capability of its own.
inline bool has_older_meshes(const Dialect& dialect) { return dialect.enabled(Extension::NV_mesh_shader); }

// "a fragment shader"
std::string_view shader_noun(Stage stage);

}  // namespace sheen::glsl
