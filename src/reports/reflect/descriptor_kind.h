#pragma once

#include <string_view>

#include "ir/types.h"

namespace sheen {

// The VkDescriptorType of a variable whose elements have this type, as in "storage_buffer". Empty for no resource.
std::string_view descriptor_kind(const Shader& shader, Mode mode, Id type);

}  // namespace sheen
