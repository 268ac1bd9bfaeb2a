#pragma once

#include "ir/shader.h"

namespace sheen {

// Removes the capabilities and extensions that the written module will not need (docs/size.md).
bool remove_unused_capabilities(Shader& shader);

}  // namespace sheen
