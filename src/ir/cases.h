// Which case of a Switch a value goes to.
#pragma once

#include <algorithm>

#include "ir/control_flow.h"

namespace sheen {

// Whether a case lists this value.
inline bool handles_value(const Inst& block, uint64_t value) {
  for (size_t index = 0; index < case_value_count(block); ++index) {
    if (case_value(block, index) == value) return true;
  }
  return false;
}

// The case that lists the value, or else the default.
inline std::span<const Id>::iterator find_case(const Shader& shader, std::span<const Id> cases, uint64_t value) {
  const auto listed = std::ranges::find_if(cases, [&](Id block) { return handles_value(shader[block], value); });
  if (listed != cases.end()) return listed;
  return std::ranges::find_if(cases, [&](Id block) { return is_default_case(shader[block]); });
}

}  // namespace sheen
