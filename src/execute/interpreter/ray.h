#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <spirv/unified1/spirv.hpp11>

namespace sheen::run::cpu {

using Vector = std::array<float, 3>;

struct Ray {
  uint32_t flags = 0;
  uint32_t cull_mask = 0;
  Vector origin{};
  float t_min = 0;
  Vector direction{};
  float t_max = 0;

  bool has(spv::RayFlagsMask flag) const { return (flags & static_cast<uint32_t>(flag)) != 0; }
  // Vulkan leaves any other ray undefined.
  bool is_valid() const {
    const auto is_finite = [](float number) { return std::isfinite(number); };
    return std::ranges::all_of(origin, is_finite) && std::ranges::all_of(direction, is_finite) && t_min >= 0 &&
           t_min <= t_max;
  }
};

}  // namespace sheen::run::cpu
