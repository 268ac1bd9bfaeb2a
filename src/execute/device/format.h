// Vulkan's uncompressed texel formats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sheen::run {

enum class Numeric : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Ufloat, Sfloat, Srgb };

struct TexelFormat {
  struct Channel {
    uint16_t offset = 0;  // in bits, from the lowest of the texel's first byte
    uint16_t width = 0;   // 0 if the format lacks it
  };

  std::string name;                   // Vulkan's, without "VK_FORMAT_"
  std::array<Channel, 4> channels{};  // red (or depth), green (or stencil beside depth), blue, alpha
  Numeric numeric = Numeric::Uint;
  uint32_t size = 0;  // of a texel, in bytes
  bool packed = false;
  bool depth_or_stencil = false;

  // Whether shaders see integers rather than floats.
  bool is_integer() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }

  // Channels that the format lacks read as (0, 0, 0, 1). Signed integers are extended to 64 bits.
  std::array<double, 4> load_floats(const char* texel) const;
  std::array<uint64_t, 4> load_integers(const char* texel) const;
  // Floats are clamped to the format's range and rounded to the nearest; integers are cut to the channel's width.
  void store_floats(char* texel, const std::array<double, 4>& values) const;
  void store_integers(char* texel, const std::array<uint64_t, 4>& values) const;
};

// By a name such as "R8G8B8A8_UNORM" or "A2B10G10R10_UINT_PACK32".
std::optional<TexelFormat> find_texel_format(std::string_view name);
// By the Image Format operand of an OpTypeImage. None for Unknown.
std::optional<TexelFormat> find_image_format(uint32_t spirv_format);

// The first of R, G, B and A, each of one width. `numeric` is Sfloat, Sint or Uint.
std::optional<TexelFormat> find_plain_format(uint32_t channels, uint32_t width, Numeric numeric);

}  // namespace sheen::run
