// How far inlining and unrolling may make a shader grow.
#pragma once

#include "analysis/call_graph.h"
#include "ir/limits.h"

namespace sheen {

namespace limits {

inline constexpr uint32_t unrolled_trips = 1024;
inline constexpr size_t unrolled_size = 250'000;  // instructions in all the copies of one loop
// No loop is unrolled that would take the instructions ever created for a shader past this.
inline constexpr size_t instructions_after_unrolling = 2'000'000;

}  // namespace limits

// Whether inlining all but the functions in `kept` would add more than limits::inlined_size instructions.
bool inlining_passes_limit(Shader& shader, const CallGraph& calls, const SideTable<bool>& kept = {});

}  // namespace sheen
