// The limits of the device, which give the gl_Max... constants their values and bound what a shader may declare.
#pragma once

#include <cstdint>
#include <string_view>

namespace sheen::glsl {

class ResourceLimits {
 public:
  // `settings` are names and numbers, such as "MaxDrawBuffers 4", of which the last for a name wins. They must outlive
  // this. Throws a CompileError for an unknown name or a bad number.
  explicit ResourceLimits(std::string_view settings);

  // By a name such as "MaxDrawBuffers".
  int32_t operator[](std::string_view name) const;

 private:
  std::string_view settings_;
};

}  // namespace sheen::glsl
