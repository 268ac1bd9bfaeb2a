// How many invocations a workgroup has along each axis.
#pragma once

#include <array>
#include <optional>

#include "ir/annotations.h"

namespace sheen {

struct WorkgroupSide {
  uint32_t length = 1;  // unless a constant gives it
  Id constant;          // a scalar, or a vector that specialisation computes whole
  uint32_t lane = 0;    // of such a vector
};
using WorkgroupSize = std::array<WorkgroupSide, 3>;

inline bool is_workgroup_size(const Shader& shader, Id global) {
  return shader[global].has(Trait::Constant) && built_in_of(shader, global) == spv::BuiltIn::WorkgroupSize;
}

// A constant that is the WorkgroupSize built-in overrides the execution modes. None if there is neither.
std::optional<WorkgroupSize> find_workgroup_size(const Shader& shader, Id entry_function);

}  // namespace sheen
