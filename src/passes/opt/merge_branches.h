// What the parts of the merge-branches pass share.
#pragma once

#include "analysis/memory.h"

namespace sheen {

// Params are searched, so an if with more is left alone.
inline constexpr size_t most_merged_params = 64;

// How many exits name each label.
using EdgeCounts = SideTable<uint32_t>;

// An if whose end is reached from the end of each arm, and from nowhere else.
struct TwoWay {
  Id id;
  Id exits[2];
};

bool merge_arms(Shader& shader, MemoryModel& memory, const TwoWay& branch);
bool merge_cases(Shader& shader, MemoryModel& memory, EdgeCounts& edges, Id choice);

}  // namespace sheen
