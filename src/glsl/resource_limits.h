// The limits of the device, which give the gl_Max... constants their values and bound what a shader may declare.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sheen::glsl {

inline constexpr size_t resource_limit_count = 111;

class ResourceLimits {
 public:
  using Values = std::array<int32_t, resource_limit_count>;  // in the order of resource_limits.inc

  // `settings` are names and numbers, such as "MaxDrawBuffers 4", of which the last for a name wins. Throws a
  // CompileError for an unknown name or a bad number.
  explicit ResourceLimits(std::string_view settings);

  // By a name such as "MaxDrawBuffers".
  int32_t operator[](std::string_view name) const;
  const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace sheen::glsl
