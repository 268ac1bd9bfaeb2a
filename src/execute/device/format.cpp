#include "execute/device/format.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/bits.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::run {
namespace {

constexpr std::array<std::string_view, 9> numeric_names = {"_UNORM", "_SNORM",  "_USCALED", "_SSCALED", "_UINT",
                                                           "_SINT",  "_UFLOAT", "_SFLOAT",  "_SRGB"};

// No channel spans more than eight bytes.
uint64_t load_channel(const char* texel, TexelFormat::Channel channel) {
  uint64_t bits = 0;
  std::memcpy(&bits, texel + channel.offset / 8, (channel.offset % 8 + channel.width + 7) / 8);
  return bits >> channel.offset % 8 & low_mask(channel.width);
}

void store_channel(char* texel, TexelFormat::Channel channel, uint64_t value) {
  const uint32_t shift = channel.offset % 8;
  const size_t size = (shift + channel.width + 7) / 8;
  uint64_t bits = 0;
  std::memcpy(&bits, texel + channel.offset / 8, size);
  bits = (bits & ~(low_mask(channel.width) << shift)) | (value & low_mask(channel.width)) << shift;
  std::memcpy(texel + channel.offset / 8, &bits, size);
}

// The 10- and 11-bit floats are halves without the sign and the last digits.
uint64_t to_unsigned_float(double value, uint32_t width) {
  const uint32_t dropped = 15 - width;
  const uint64_t infinity = infinity_bits(16) >> dropped;
  if (std::isnan(value)) return low_mask(width);
  if (value <= 0) return 0;
  if (std::isinf(value)) return infinity;
  const int step = std::max(std::ilogb(value), -14) - static_cast<int>(width - 5);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
  return std::min(double_to_half(rounded) >> dropped, infinity - 1);
}

double decode_channel(uint64_t bits, uint32_t width, Numeric numeric) {
  const auto as_unsigned = static_cast<double>(bits);
  const auto as_signed = static_cast<double>(sign_extend(bits, width));
  const double fraction = as_unsigned / static_cast<double>(low_mask(width));
  switch (numeric) {
    case Numeric::Unorm: return fraction;
    case Numeric::Snorm: return std::max(as_signed / static_cast<double>(low_mask(width - 1)), -1.0);
    case Numeric::Srgb: return fraction <= 0.04045 ? fraction / 12.92 : std::pow((fraction + 0.055) / 1.055, 2.4);
    case Numeric::Sscaled:
    case Numeric::Sint: return as_signed;
    case Numeric::Ufloat: return half_to_double(bits << (15 - width));
    case Numeric::Sfloat: return to_double(bits, width);
    default: return as_unsigned;
  }
}

uint64_t encode_channel(double value, uint32_t width, Numeric numeric) {
  if (numeric == Numeric::Sfloat) return from_double(value, width);
  if (numeric == Numeric::Ufloat) return to_unsigned_float(value, width);
  if (std::isnan(value)) return 0;
  const auto nearest = [](double number, double low, double high) {
    return static_cast<uint64_t>(std::llrint(std::clamp(number, low, high)));
  };
  const auto largest = static_cast<double>(low_mask(width));
  const auto largest_signed = static_cast<double>(low_mask(width - 1));
  if (numeric == Numeric::Srgb) value = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
  switch (numeric) {
    case Numeric::Srgb:
    case Numeric::Unorm: return nearest(value * largest, 0, largest);
    case Numeric::Snorm: return nearest(value * largest_signed, -largest_signed, largest_signed);
    case Numeric::Sscaled:
    case Numeric::Sint: return nearest(value, -largest_signed - 1, largest_signed);
    default: return nearest(value, 0, largest);
  }
}

Numeric numeric_of(const TexelFormat& format, size_t channel) {
  if (format.depth_or_stencil && channel == 1) return Numeric::Uint;
  return format.numeric == Numeric::Srgb && channel == 3 ? Numeric::Unorm : format.numeric;
}

// Takes "R8G8" or "X8_D24", laying the channels out from the lowest bit. Returns their width together, or 0.
uint32_t take_channels(std::string_view& name, TexelFormat& format) {
  uint32_t total = take_prefix(name, "X8_") ? 8 : 0;
  while (!name.empty() && name[0] != '_') {
    const size_t letter = std::string_view("RGBADS").find(name[0]);
    name.remove_prefix(1);
    uint32_t width = 0;
    if (letter == std::string_view::npos || !take_number(name, width) || width == 0 || width > 64) return 0;
    format.depth_or_stencil |= letter > 3;
    TexelFormat::Channel& channel = format.channels[letter > 3 ? 0 : letter];
    if (channel.width != 0) return 0;
    channel = {static_cast<uint16_t>(total), static_cast<uint16_t>(width)};
    total += width;
  }
  return total;
}

bool has_valid_widths(const TexelFormat& format) {
  return std::ranges::all_of(format.channels, [&](TexelFormat::Channel channel) {
    const uint32_t width = channel.width;
    if (width == 0) return true;
    if (format.numeric == Numeric::Ufloat) return width == 10 || width == 11;
    if (format.numeric == Numeric::Sfloat) return width == 16 || width == 32 || width == 64;
    if (width > 24 && !format.is_integer()) return false;
    return format.packed || format.depth_or_stencil || (width >= 8 && std::has_single_bit(width));
  });
}

}  // namespace

std::optional<TexelFormat> find_texel_format(std::string_view name) {
  TexelFormat format{.name = std::string(name)};
  uint32_t total = take_channels(name, format);
  const auto numeric = std::ranges::find_if(numeric_names, [&](std::string_view n) { return name.starts_with(n); });
  if (total == 0 || numeric == numeric_names.end()) return std::nullopt;
  name.remove_prefix(numeric->size());
  format.numeric = static_cast<Numeric>(numeric - numeric_names.begin());
  if (!has_valid_widths(format) && !name.starts_with("_PACK")) return std::nullopt;

  if (format.depth_or_stencil && take_prefix(name, "_S8_UINT")) {
    format.channels[1] = {static_cast<uint16_t>(total), 8};
    total += 8;
  } else if (uint32_t packed_width = 0; take_prefix(name, "_PACK")) {
    format.packed = true;
    if (!take_number(name, packed_width) || packed_width != total || total > 32) return std::nullopt;
    if (!has_valid_widths(format)) return std::nullopt;
    // A packed format's name starts from the highest bit.
    for (auto& [offset, width] : format.channels) offset = static_cast<uint16_t>(total - offset - width);
  }
  if (!name.empty() || total % 8 != 0) return std::nullopt;
  format.size = total / 8;
  return format;
}

std::optional<TexelFormat> find_plain_format(uint32_t channels, uint32_t width, Numeric numeric) {
  std::string name;
  for (const char channel : std::string_view("RGBA", channels)) name += formatted("{}{}", channel, width);
  return find_texel_format(name.append(numeric_names[static_cast<size_t>(numeric)]));
}

std::optional<TexelFormat> find_image_format(uint32_t spirv_format) {
  std::string_view names =
      "- R32G32B32A32_SFLOAT R16G16B16A16_SFLOAT R32_SFLOAT R8G8B8A8_UNORM R8G8B8A8_SNORM R32G32_SFLOAT R16G16_SFLOAT "
      "B10G11R11_UFLOAT_PACK32 R16_SFLOAT R16G16B16A16_UNORM A2B10G10R10_UNORM_PACK32 R16G16_UNORM R8G8_UNORM "
      "R16_UNORM R8_UNORM R16G16B16A16_SNORM R16G16_SNORM R8G8_SNORM R16_SNORM R8_SNORM R32G32B32A32_SINT "
      "R16G16B16A16_SINT R8G8B8A8_SINT R32_SINT R32G32_SINT R16G16_SINT R8G8_SINT R16_SINT R8_SINT R32G32B32A32_UINT "
      "R16G16B16A16_UINT R8G8B8A8_UINT R32_UINT A2B10G10R10_UINT_PACK32 R32G32_UINT R16G16_UINT R8G8_UINT R16_UINT "
      "R8_UINT R64_UINT R64_SINT ";
  for (; spirv_format > 0 && !names.empty(); --spirv_format) names.remove_prefix(names.find(' ') + 1);
  return find_texel_format(names.substr(0, names.find(' ')));
}

std::array<double, 4> TexelFormat::load_floats(const char* texel) const {
  std::array<double, 4> values{0, 0, 0, 1};
  for (size_t i = 0; i < 4; i++) {
    if (channels[i].width == 0) continue;
    values[i] = decode_channel(load_channel(texel, channels[i]), channels[i].width, numeric_of(*this, i));
  }
  return values;
}

std::array<uint64_t, 4> TexelFormat::load_integers(const char* texel) const {
  std::array<uint64_t, 4> values{0, 0, 0, 1};
  for (size_t i = 0; i < 4; i++) {
    if (channels[i].width == 0) continue;
    values[i] = load_channel(texel, channels[i]);
    if (numeric == Numeric::Sint) values[i] = sign_extend(values[i], channels[i].width);
  }
  return values;
}

void TexelFormat::store_floats(char* texel, const std::array<double, 4>& values) const {
  for (size_t i = 0; i < 4; i++) {
    if (channels[i].width == 0) continue;
    store_channel(texel, channels[i], encode_channel(values[i], channels[i].width, numeric_of(*this, i)));
  }
}

void TexelFormat::store_integers(char* texel, const std::array<uint64_t, 4>& values) const {
  for (size_t i = 0; i < 4; i++) {
    if (channels[i].width != 0) store_channel(texel, channels[i], values[i]);
  }
}

}  // namespace sheen::run
