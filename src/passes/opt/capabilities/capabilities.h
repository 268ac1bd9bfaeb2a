#pragma once

#include "ir/shader.h"

namespace sheen {

// Removes the capabilities and extensions that the written module will not need (docs/reference/optimisation.md).
bool remove_unused_capabilities(Shader& shader);

}  // namespace sheen
