#include "glsl/check/availability.h"

#include "support/format.h"

namespace sheen::glsl {

bool is_available(const Dialect& dialect, const Availability& availability, Location location) {
  return dialect.at_least(availability.desktop, availability.es) ||
         dialect.any_enabled(availability.listed_extensions(), location);
}

bool require_available(const Dialect& dialect, const Availability& availability, Location location,
                       std::string_view what) {
  if (dialect.at_least(availability.desktop, availability.es)) return true;
  return dialect.require(location, availability.desktop, availability.es, availability.listed_extensions(), what);
}

bool require_word(const Dialect& dialect, const Availability& availability, Location location, std::string_view word) {
  return dialect.at_least(availability.desktop, availability.es) ||
         require_available(dialect, availability, location, formatted("'{}'", word));
}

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
