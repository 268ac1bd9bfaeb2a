#include "glsl/check/availability.h"

#include <algorithm>

#include "support/format.h"

namespace sheen::glsl {

bool is_available(const Dialect& dialect, const Availability& availability, Location location) {
  return dialect.at_least(availability.desktop, availability.es) ||
         std::ranges::any_of(availability.extensions, [&](Extension extension) {
           return extension != Extension::None && dialect.enabled(extension, location);
         });
}

bool require_available(const Dialect& dialect, const Availability& availability, Location location,
                       std::string_view what) {
  if (dialect.at_least(availability.desktop, availability.es)) return true;
  const Extensions extensions(availability.extensions.begin(),
                              std::ranges::find(availability.extensions, Extension::None));
  return dialect.require(location, availability.desktop, availability.es, extensions, what);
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
