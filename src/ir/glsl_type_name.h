#pragma once

#include <string>

#include "ir/shader.h"

namespace sheen {

// GLSL's name for a scalar, vector or matrix, such as "f16vec2". For other types, a word such as "struct" or "image".
std::string glsl_type_name(const Shader& shader, Id type);

}  // namespace sheen
