// The resource limits as glslang names and holds them.
#pragma once

#include "glsl/resource_limits.h"

namespace sheen::glsl {

inline constexpr auto limit_names = std::to_array<std::string_view>({
#define SHEEN_LIMIT(name, field, value) #name,
#include "glsl/resource_limits.inc"
});
static_assert(limit_names.size() == resource_limit_count);

// `Fields` is glslang's TBuiltInResource, or Sheen's.
template <class Fields>
Fields limits_as(const ResourceLimits::Values& values) {
  Fields limits{};
  size_t index = 0;
#define SHEEN_LIMIT(name, field, value) limits.field = static_cast<decltype(limits.field)>(values[index++]);
#include "glsl/resource_limits.inc"
  return limits;
}

}  // namespace sheen::glsl
