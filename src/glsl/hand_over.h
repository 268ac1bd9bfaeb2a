// Which shaders are glslang's to compile. The target and the #extension lines decide, and never an error.
#pragma once

#include <optional>
#include <string>

#include "glsl/extensions.h"
#include "glsl/source_map.h"

namespace sheen::glsl {

struct HandOverCause {
  std::string what;  // such as "GL_NV_mesh_shader"
  Location first_use;
};

// An extension that only glslang has, which is enabled, and one of whose names the preprocessed source holds.
std::optional<HandOverCause> find_hand_over_cause(const Dialect& dialect, const SourceMap& sources);

}  // namespace sheen::glsl
