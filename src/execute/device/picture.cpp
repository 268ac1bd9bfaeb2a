#include "execute/device/picture.h"

#include "external/libpng/abi.h"
#include "external/library.h"
#include "platform/files.h"
#include "support/bits.h"
#include "support/located_error.h"

namespace sheen {
namespace {

using run::Numeric;
using run::TexelFormat;

PluginReply convert_png(const abi::PngRequest& request) {
  static auto* const function = SHEEN_FIND_ENTRY(libpng, sheen_convert_png);
  return ask_plugin(function, request);
}

// What a PNG's pixels mean to `image`: its integers, its sRGB codes, or else fractions.
TexelFormat pixel_format(uint32_t depth, const TexelFormat& image) {
  TexelFormat pixel = *run::find_texel_format(depth == 8 ? "R8G8B8A8_UNORM" : "R16G16B16A16_UNORM");
  if (image.is_integer()) pixel.numeric = Numeric::Uint;
  if (image.numeric == Numeric::Srgb) pixel.numeric = Numeric::Srgb;
  return pixel;
}

run::Memory convert_texels(std::string_view texels, const TexelFormat& from, const TexelFormat& to) {
  const size_t count = texels.size() / from.size;
  const bool is_grey = from.channels[1].width == 0;
  run::Memory result(count * to.size, '\0');
  for (size_t i = 0; i < count; ++i) {
    std::array<double, 4> values = from.load_floats(&texels[i * from.size]);
    if (is_grey) values[1] = values[2] = values[0];
    if (from.channels[3].width == 0 && to.is_integer()) values[3] = static_cast<double>(low_mask(to.channels[3].width));
    to.store_floats(&result[i * to.size], values);
  }
  return result;
}

}  // namespace

Picture read_png(const std::string& path, const std::optional<TexelFormat>& wanted) {
  abi::PngHeader header{};
  const PluginReply reply = convert_png({false, abi::lend(read_file(path)), &header});
  if (!reply.ok) throw LocatedError({.file = path, .message = formatted("cannot read it as a PNG: {}", reply.log)});
  const TexelFormat pixel = pixel_format(header.depth, wanted.value_or(TexelFormat{.numeric = Numeric::Unorm}));
  const TexelFormat& format = wanted ? *wanted : pixel;
  return {header.width, header.height, format, convert_texels(reply.output, pixel, format)};
}

std::string encode_png(const Picture& picture) {
  const TexelFormat& format = picture.format;
  const bool is_float = format.numeric == Numeric::Sfloat || format.numeric == Numeric::Ufloat;
  abi::PngHeader header{picture.width, picture.height, format.channels[0].width > 8 && !is_float ? 16U : 8U};
  const run::Memory pixels = convert_texels(picture.texels, format, pixel_format(header.depth, format));
  PluginReply reply = convert_png({true, abi::lend(pixels), &header});
  if (!reply.ok) fail("cannot make a PNG: {}", reply.log);
  return std::move(reply.output);
}

}  // namespace sheen
