#pragma once

#include <cstdint>
#include <vector>

namespace sheen::run {

// All that decides a set of generated inputs.
struct Recipe {
  uint32_t seed = 0;
  // Each is noise that picks some buffers, images, inputs and members of small blocks, and another style for each.
  std::vector<uint64_t> changes;
};

}  // namespace sheen::run
