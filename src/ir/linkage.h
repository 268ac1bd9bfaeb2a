// Functions and variables that a linker joins with those of other modules.
#pragma once

#include "ir/annotations.h"

namespace sheen {

// Whether it is imported or exported. Other modules may use it in any way, so it keeps its type and stays.
inline bool is_linked(const Shader& shader, Id id) {
  return has_decoration(shader, id, spv::Decoration::LinkageAttributes);
}

// The body of an imported function holds its Params and an Unreachable, and says nothing of what a call does.
inline bool is_imported(const Shader& shader, Id id) {
  const Id linkage = find_decoration(shader, id, spv::Decoration::LinkageAttributes);
  return linkage && static_cast<spv::LinkageType>(shader[linkage].literals().back()) == spv::LinkageType::Import;
}

}  // namespace sheen
