#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen {

struct LineMatch {
  uint32_t before;
  uint32_t after;
};

// A long common subsequence, as pairs of indices that rise in both lists. It takes O(n log n) time, and so may not find
// the longest.
std::vector<LineMatch> match_lines(std::span<const uint32_t> before, std::span<const uint32_t> after);

}  // namespace sheen
