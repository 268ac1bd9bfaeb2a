#pragma once

#include <span>
#include <string_view>

#include "ir/shader.h"

namespace sheen {

struct MergedShader {
  std::string_view path;
  Shader shader;  // as the reader leaves it
};

// One shader with all their entry points and debug information, in which each import is its export. Unless it is to be
// a library, it exports nothing, and an import without an export is an error. The parts are used up.
Shader merge_shaders(std::span<MergedShader> parts, bool is_library);

}  // namespace sheen
