// PNG files as texels. Values are taken as they are stored: no gamma is applied, and alpha is not multiplied in.
#pragma once

#include "execute/device/device.h"

namespace sheen {

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  run::TexelFormat format;
  run::Memory texels;
};

// In `wanted`, or without one in R8G8B8A8_UNORM or R16G16B16A16_UNORM. Throws a LocatedError.
Picture read_png(const std::string& path, const std::optional<run::TexelFormat>& wanted);

// With 16 bits a channel if the format has normalised or integer channels wider than 8. One channel becomes grey.
std::string encode_png(const Picture& picture);

}  // namespace sheen
