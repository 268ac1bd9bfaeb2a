#pragma once

#include "ir/shader.h"

namespace sheen {

// A variable, or a pointer of unknown origin, and all the indices that lead from it to a deref.
struct DerefPath {
  DerefPath(const Shader& shader, Id deref);

  Id root;
  std::vector<Id> indices;
};

// Replaces an access through `path` with a binary search for the value, below `count`, of the index at `level`.
void search_index(Shader& shader, Id access, DerefPath path, size_t level, uint32_t count);

}  // namespace sheen
