#pragma once

#include "analysis/memory.h"
#include "ir/shader.h"

namespace sheen {

// Replaces an access through `path` with a binary search for the value, below `count`, of the index at `level`.
void search_index(Shader& shader, Id access, DerefPath path, size_t level, uint32_t count);

}  // namespace sheen
