#include "glsl/check/availability.h"

namespace sheen::glsl {

std::string_view shader_noun(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return "a vertex shader";
    case Stage::TessControl: return "a tessellation control shader";
    case Stage::TessEvaluation: return "a tessellation evaluation shader";
    case Stage::Geometry: return "a geometry shader";
    case Stage::Fragment: return "a fragment shader";
    case Stage::Compute: return "a compute shader";
    case Stage::RayGeneration: return "a ray generation shader";
    case Stage::Intersection: return "an intersection shader";
    case Stage::AnyHit: return "an any-hit shader";
    case Stage::ClosestHit: return "a closest-hit shader";
    case Stage::Miss: return "a miss shader";
    case Stage::Callable: return "a callable shader";
    case Stage::Task: return "a task shader";
    case Stage::Mesh: return "a mesh shader";
  }
  return {};
}

}  // namespace sheen::glsl
