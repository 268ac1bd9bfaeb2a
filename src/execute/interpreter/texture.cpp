#include "execute/interpreter/texture.h"

#include <cmath>

namespace sheen::run::cpu {
namespace {

// Unlike std::clamp, it gives a NaN a place too.
double confine(double value, double low, double high) { return std::fmin(std::fmax(value, low), high); }
int64_t floor_to_integer(double value) { return static_cast<int64_t>(std::floor(confine(value, -0x1p40, 0x1p40))); }

// For each face of a cube, the axes of the direction that give s and t, and their signs.
struct Face {
  uint8_t s_axis;
  int8_t s_sign;
  uint8_t t_axis;
  int8_t t_sign;
};
constexpr Face faces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}};

uint32_t face_towards(Coordinates direction) {
  uint32_t axis = 2;
  for (const uint32_t other : {1U, 0U}) {
    if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
  }
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

Coordinates project(Coordinates direction, uint32_t face) {
  const double scale = 0.5 / std::abs(direction[face / 2]);
  const Face& axes = faces[face];
  return {axes.s_sign * direction[axes.s_axis] * scale + 0.5, axes.t_sign * direction[axes.t_axis] * scale + 0.5, 0};
}

// A texel beyond the edge of a face is the nearest one of the face beside it.
void cross_edge(Position& at, int64_t& layer, uint32_t size) {
  const auto face = static_cast<size_t>(layer % 6);
  Coordinates direction{};
  direction[face / 2] = face % 2 == 0 ? 1 : -1;
  direction[faces[face].s_axis] = faces[face].s_sign * ((2 * static_cast<double>(at[0]) + 1) / size - 1);
  direction[faces[face].t_axis] = faces[face].t_sign * ((2 * static_cast<double>(at[1]) + 1) / size - 1);
  const uint32_t beside = face_towards(direction);
  const Coordinates there = project(direction, beside);
  for (size_t axis = 0; axis < 2; ++axis) at[axis] = floor_to_integer(confine(there[axis] * size, 0, size - 1));
  layer += beside - static_cast<int64_t>(face);
}

int64_t wrap(int64_t index, int64_t size, AddressMode mode) {
  const auto modulo = [&](int64_t period) { return (index % period + period) % period; };
  const auto mirror = [](int64_t number) { return number >= 0 ? number : -1 - number; };
  switch (mode) {
    case AddressMode::Repeat: return modulo(size);
    case AddressMode::MirroredRepeat: return size - 1 - mirror(modulo(2 * size) - size);
    case AddressMode::ClampToEdge: return std::clamp<int64_t>(index, 0, size - 1);
    case AddressMode::MirrorClampToEdge: return std::min(mirror(index), size - 1);
    default: return index;
  }
}

Texel border_texel(Border border, const TexelFormat& format) {
  Texel texel;
  for (size_t channel = 0; channel < 4; ++channel) {
    const bool is_one = channel == 3 ? border >= Border::FloatBlack || format.channels[3].width == 0
                                     : border >= Border::FloatWhite && format.channels[channel].width != 0;
    texel.integers[channel] = is_one ? 1 : 0;
    texel.floats[channel] = is_one ? 1 : 0;
  }
  return texel;
}

// The bits of a Comparison stand for less, equal and greater.
bool passes(Comparison comparison, double reference, double depth) {
  const auto holds = [&](uint32_t bit, bool relation) {
    return relation && (static_cast<uint32_t>(comparison) & bit) != 0;
  };
  return holds(1, reference < depth) || holds(2, reference == depth) || holds(4, reference > depth);
}

void add_weighted(Texel& total, const Texel& texel, double weight) {
  for (size_t channel = 0; channel < 4; ++channel) total.floats[channel] += weight * texel.floats[channel];
}

}  // namespace

Texture::Texture(const Region& region, bool is_buffer, bool is_cube, bool is_rectangle)
    : region_(region),
      format_(region.descriptor->format),
      shape_(region.descriptor->shape),
      base_level_(region.descriptor->base_level),
      is_cube_(is_cube),
      is_rectangle_(is_rectangle) {
  if (is_buffer) shape_ = {.dimensions = 1, .extent = {static_cast<uint32_t>(region.size / format_.size), 1, 1}};
}

std::optional<size_t> Texture::locate(Position at, int64_t layer, int64_t level, int64_t sample) const {
  if (level < 0 || level >= levels()) return std::nullopt;
  const auto [width, height, depth] = extent(static_cast<uint32_t>(level));
  const std::pair<int64_t, uint32_t> indices[] = {
      {layer, shape_.layers}, {at[2], depth}, {at[1], height}, {at[0], width}, {sample, shape_.samples}};
  size_t texel = 0;
  for (const auto& [index, count] : indices) {
    if (index < 0 || index >= count) return std::nullopt;
    texel = texel * count + static_cast<size_t>(index);
  }
  const size_t offset = (shape_.texels_before(base_level_ + static_cast<uint32_t>(level)) + texel) * format_.size;
  return offset + format_.size <= region_.size ? std::optional(offset) : std::nullopt;
}

Texel Texture::load(size_t offset) const {
  if (format_.is_integer()) return {.integers = format_.load_integers(region_.bytes + offset)};
  return {.floats = format_.load_floats(region_.bytes + offset)};
}

double Texture::level_of_detail(Coordinates at, Coordinates along_x, Coordinates along_y) const {
  double longest = 0;
  for (Coordinates change : {along_x, along_y}) {
    if (is_cube_) {
      const uint32_t face = face_towards(at);
      const auto derivative = [&](uint32_t axis) {
        return (change[axis] - at[axis] / at[face / 2] * change[face / 2]) / (2 * at[face / 2]);
      };
      change = {derivative(faces[face].s_axis), derivative(faces[face].t_axis), 0};
    }
    const auto [width, height, depth] = is_rectangle_ ? std::array{1U, 1U, 1U} : extent(0);
    longest = std::fmax(longest, std::hypot(change[0] * width, change[1] * height, change[2] * depth));
  }
  return std::log2(std::fmax(longest, 0x1p-64));
}

Texture::Spot Texture::find_spot(const Sampler& sampler, const SampleRequest& request, uint32_t level) const {
  const uint32_t layers = std::max(is_cube_ ? shape_.layers / 6 : shape_.layers, 1U);
  Spot spot{request.at, floor_to_integer(confine(std::nearbyint(request.layer), 0, layers - 1)), level};
  if (is_cube_) {
    const uint32_t face = face_towards(request.at);
    spot = {project(request.at, face), 6 * spot.layer + face, level};
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    if (sampler.normalized && !is_rectangle_) spot.at[axis] *= extent(level)[axis];
    if (is_cube_) spot.at[axis] = confine(spot.at[axis], 0, extent(level)[axis] - 0x1p-20);
    spot.at[axis] += static_cast<double>(request.offset[axis]);
  }
  return spot;
}

Texel Texture::tap(const Sampler& sampler, const SampleRequest& request, const Spot& spot, Position at) const {
  const std::array<uint32_t, 3> size = extent(spot.level);
  int64_t layer = spot.layer;
  if (is_cube_) cross_edge(at, layer, size[0]);
  for (size_t axis = 0; axis < 3; ++axis)
    at[axis] = axis < shape_.dimensions ? wrap(at[axis], size[axis], sampler.address[axis]) : 0;
  const std::optional<size_t> offset = locate(at, layer, spot.level, 0);
  const Texel texel = offset ? load(*offset) : border_texel(sampler.border, format_);
  if (!request.reference) return texel;
  const double reference = format_.numeric == Numeric::Unorm ? confine(*request.reference, 0, 1) : *request.reference;
  return {.floats = {passes(sampler.comparison, reference, texel.floats[0]) ? 1.0 : 0.0, 0, 0, 1}};
}

Texel Texture::filter(const Sampler& sampler, const SampleRequest& request, uint32_t level, Filter kind) const {
  const Spot spot = find_spot(sampler, request, level);
  const bool blends = kind == Filter::Linear && !format_.is_integer();
  Position first{};
  for (size_t axis = 0; axis < 3; ++axis) first[axis] = floor_to_integer(spot.at[axis] - (blends ? 0.5 : 0));
  if (!blends) return tap(sampler, request, spot, first);
  Texel total;
  for (uint32_t corner = 0; corner < 1U << shape_.dimensions; ++corner) {
    Position at = first;
    double weight = 1;
    for (size_t axis = 0; axis < shape_.dimensions; ++axis) {
      const double fraction = confine(spot.at[axis] - 0.5 - static_cast<double>(first[axis]), 0, 1);
      at[axis] += corner >> axis & 1;
      weight *= at[axis] != first[axis] ? fraction : 1 - fraction;
    }
    if (weight != 0) add_weighted(total, tap(sampler, request, spot, at), weight);
  }
  return total;
}

Texel Texture::sample(const Sampler& sampler, const SampleRequest& request) const {
  const double lod = confine(request.lod, sampler.min_lod, sampler.max_lod);
  const Filter kind = lod > 0 ? sampler.minify : sampler.magnify;
  const double level = confine(lod, 0, levels() - 1);
  const auto finer = static_cast<uint32_t>(level);
  if (sampler.between_levels == Filter::Nearest || format_.is_integer() || level == finer)
    return filter(sampler, request, static_cast<uint32_t>(std::ceil(level + 0.5) - 1), kind);
  Texel total;
  add_weighted(total, filter(sampler, request, finer, kind), finer + 1 - level);
  add_weighted(total, filter(sampler, request, finer + 1, kind), level - finer);
  return total;
}

Texel Texture::gather(const Sampler& sampler, const SampleRequest& request, uint32_t corner) const {
  const Spot spot = find_spot(sampler, request, 0);
  return tap(sampler, request, spot,
             {floor_to_integer(spot.at[0] - 0.5) + corner % 2, floor_to_integer(spot.at[1] - 0.5) + corner / 2, 0});
}

}  // namespace sheen::run::cpu
