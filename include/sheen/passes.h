// Optimisation levels and the passes that can be named.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sheen {

enum class Level : uint8_t { Off, Speed, Size };

struct PassSummary {
  std::string_view name;
  std::string_view summary;
};

// Every pass that can be named, in a fixed order.
std::vector<PassSummary> list_passes();

}  // namespace sheen
