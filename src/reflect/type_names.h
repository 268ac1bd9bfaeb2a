#pragma once

#include <string>
#include <string_view>

#include "ir/types.h"

namespace sheen {

// GLSL's name for a scalar, vector or matrix, such as "f16vec2". For other types, a word such as "struct" or "image".
std::string type_name(const Shader& shader, Id type);

// The VkDescriptorType of a variable whose elements have this type, as in "storage_buffer". Empty for no resource.
std::string_view descriptor_kind(const Shader& shader, Mode mode, Id type);

}  // namespace sheen
