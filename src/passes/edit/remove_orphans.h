#pragma once

#include "ir/shader.h"

namespace sheen {

// Removes the non-semantic instructions that name something removed, and in turn those that name them.
void remove_orphans(Shader& shader);

}  // namespace sheen
