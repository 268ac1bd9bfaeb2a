// Finding and filtering texels, by Vulkan's rules.
#pragma once

#include <array>
#include <optional>

#include "execute/interpreter/memory.h"

namespace sheen::run::cpu {

using Position = std::array<int64_t, 3>;
using Coordinates = std::array<double, 3>;

// The member that suits the format is set.
struct Texel {
  std::array<double, 4> floats{};
  std::array<uint64_t, 4> integers{};
};

struct SampleRequest {
  Coordinates at{};  // a direction, for a cube
  double layer = 0;  // or which cube
  double lod = 0;
  Position offset{};
  std::optional<double> reference;  // for a depth comparison
};

// An image or a texel buffer. Levels count from the descriptor's base level.
class Texture {
 public:
  Texture(const Region& region, bool is_buffer, bool is_cube, bool is_rectangle);

  const TexelFormat& format() const { return format_; }
  const ImageShape& shape() const { return shape_; }
  uint32_t levels() const { return shape_.levels - std::min(base_level_, shape_.levels - 1); }
  std::array<uint32_t, 3> extent(uint32_t level) const { return shape_.extent_of(base_level_ + level); }

  // The offset of a texel in the region, unless it is out of bounds.
  std::optional<size_t> locate(Position at, int64_t layer, int64_t level, int64_t sample) const;
  Texel load(size_t offset) const;

  // From the change of the coordinates across the screen.
  double level_of_detail(Coordinates at, Coordinates along_x, Coordinates along_y) const;
  bool depends_on_lod(const Sampler& sampler) const { return levels() > 1 || sampler.magnify != sampler.minify; }
  Texel sample(const Sampler& sampler, const SampleRequest& request) const;
  // One of the four texels that a linear filter would blend; the bits of `corner` are its x and y.
  Texel gather(const Sampler& sampler, const SampleRequest& request, uint32_t corner) const;

 private:
  struct Spot {
    Coordinates at;  // in texels
    int64_t layer;
    uint32_t level;
  };

  Spot find_spot(const Sampler& sampler, const SampleRequest& request, uint32_t level) const;
  Texel tap(const Sampler& sampler, const SampleRequest& request, const Spot& spot, Position at) const;
  Texel filter(const Sampler& sampler, const SampleRequest& request, uint32_t level, Filter kind) const;

  const Region& region_;
  const TexelFormat& format_;
  ImageShape shape_;
  uint32_t base_level_;
  bool is_cube_;
  bool is_rectangle_;  // its coordinates count texels, whatever the sampler says
};

}  // namespace sheen::run::cpu
