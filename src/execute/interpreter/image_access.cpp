#include "execute/interpreter/image_access.h"

#include <cmath>

#include "execute/interpreter/checks.h"
#include "execute/interpreter/texture.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

// One lane's view of a step that uses an image.
class ImageLane {
 public:
  ImageLane(Subgroup& subgroup, const Step& current, uint32_t index)
      : group(subgroup), step(current), access(current.get<ImageAccess>()), lane(index) {}

  // Components that are absent are 0.
  double real(const Numbers& numbers, uint32_t index = 0) const { return real_in(lane, numbers, index); }
  int64_t integer(const Numbers& numbers, uint32_t index = 0) const {
    return index < numbers.rows ? sign_extend(group.row(numbers.row + index)[lane], numbers.width) : 0;
  }
  uint64_t handle() const { return group.row(access.image)[lane]; }

  // Null if there is no such descriptor, and that is no fault.
  const Region* descriptor(Row row, bool needs_texels) const {
    const uint64_t address = group.row(row)[lane];
    const Region& region = group.workgroup->region_at(address);
    if (address < stray_bit && region.descriptor != nullptr &&
        (!needs_texels || (region.bytes != nullptr && region.descriptor->format.size != 0)))
      return &region;
    if (group.workgroup->checks != Checks::Report) return nullptr;
    fault(group, step, lane,
          address >= stray_bit ? "out-of-bounds index into an array of images or samplers"
                               : "no image or sampler is bound where the shader expects one");
  }

  Coordinates coordinates_in(uint32_t other) const {
    const double divisor = access.projective ? real_in(other, access.coordinate, access.axes) : 1;
    Coordinates at{};
    for (uint32_t axis = 0; axis < access.axes; ++axis) at[axis] = real_in(other, access.coordinate, axis) / divisor;
    return at;
  }

  SampleRequest request(uint32_t first_offset = 0) const {
    SampleRequest made{coordinates_in(lane), access.arrayed ? real(access.coordinate, access.axes) : 0};
    for (uint32_t axis = 0; axis < access.axes; ++axis) {
      made.at[axis] = group.workgroup->jittered(made.at[axis], std::abs(made.at[axis]) + 1);
      made.offset[axis] = integer(access.offset, first_offset + axis);
    }
    if (access.reference)
      made.reference = real(access.reference) / (access.projective ? real(access.coordinate, access.axes) : 1);
    return made;
  }

  // Nothing if it needs derivatives, and part of the quad is missing.
  std::optional<double> lod(const Texture& texture) const {
    if (access.lod) return real(access.lod);
    Coordinates along_x{};
    Coordinates along_y{};
    const uint32_t corner = lane & ~3U;
    const Mask usable = group.active & ~group.undefined_in(access.coordinate.row, access.axes);
    if (!access.along_x && (usable >> corner & 15) != 15) return std::nullopt;
    for (uint32_t axis = 0; axis < access.axes; ++axis) {
      const auto change = [&](uint32_t to) { return coordinates_in(corner + to)[axis] - coordinates_in(corner)[axis]; };
      along_x[axis] = access.along_x ? real(access.along_x, axis) : change(1);
      along_y[axis] = access.along_y ? real(access.along_y, axis) : change(2);
    }
    const double level = texture.level_of_detail(coordinates_in(lane), along_x, along_y) + real(access.bias);
    return access.least_lod ? std::fmax(level, real(access.least_lod)) : level;
  }

  std::optional<size_t> locate(const Texture& texture) const {
    // The face and the layer of a cube share the third coordinate.
    const uint32_t axes = access.is_cube ? 2 : access.axes;
    Position at{};
    for (uint32_t axis = 0; axis < axes; ++axis)
      at[axis] =
          static_cast<int64_t>(static_cast<uint64_t>(integer(access.coordinate, axis)) + integer(access.offset, axis));
    if (access.is_subpass) at = {group.corner[0] + lane % 2, group.corner[1] + lane / 2, 0};
    return texture.locate(at, access.arrayed || access.is_cube ? integer(access.coordinate, axes) : 0,
                          integer(access.lod), integer(access.sample));
  }

  void put(uint32_t component, const Texel& texel, uint32_t channel, bool defined) const {
    const Numbers& result = access.texel;
    group.set(result.row + component, lane,
              result.is_float ? from_double(texel.floats[channel], result.width)
                              : texel.integers[channel] & low_mask(result.width),
              defined);
  }
  void put(const Texel& texel, bool defined) const {
    for (uint32_t component = 0; component < access.texel.rows; ++component) put(component, texel, component, defined);
  }

  Subgroup& group;
  const Step& step;
  const ImageAccess& access;
  const uint32_t lane;

 private:
  double real_in(uint32_t other, const Numbers& numbers, uint32_t index) const {
    return index < numbers.rows ? to_double(group.row(numbers.row + index)[other], numbers.width) : 0;
  }
};

Mask undefined_operands(const Subgroup& group, const ImageAccess& access, bool has_sampler) {
  Mask lanes = group.undefined_in(access.image, has_sampler ? 2 : 1);
  for (const Numbers& numbers : {access.coordinate, access.reference, access.component, access.bias, access.lod,
                                 access.along_x, access.along_y, access.offset, access.sample, access.least_lod})
    lanes |= group.undefined_in(numbers.row, numbers.rows);
  return lanes;
}

// Calls `action` for each active lane that has an image and, if it needs one, a sampler. Results are undefined in the
// other lanes, and wherever an operand is.
void for_each_image_lane(Subgroup& group, const Step& step, bool has_sampler,
                         void (*action)(const ImageLane&, const Texture&, const Sampler&)) {
  const auto& access = step.get<ImageAccess>();
  const Mask undefined = undefined_operands(group, access, has_sampler);
  check_use(group, step, step.rows == 0 ? undefined : group.undefined[access.image],
            step.rows == 0 ? Use::WriteAddress : Use::ReadAddress);
  for (uint32_t offset = 0; offset < step.rows; ++offset) group.fill(step.result + offset, 0, every_lane);
  for (const uint32_t lane : LanesOf{group.active}) {
    const ImageLane view(group, step, lane);
    const Region* image = view.descriptor(access.image, true);
    const Region* sampler = has_sampler ? view.descriptor(access.image + 1, false) : image;
    if (image == nullptr || sampler == nullptr) continue;
    action(view, Texture(*image, access.is_buffer, access.is_cube, access.is_rectangle), sampler->descriptor->sampler);
  }
  for (uint32_t offset = 0; offset < step.rows; ++offset) group.undefined[step.result + offset] |= undefined;
}

void sample_lane(const ImageLane& view, const Texture& texture, const Sampler& sampler) {
  SampleRequest request = view.request();
  const std::optional<double> lod = texture.depends_on_lod(sampler) ? view.lod(texture) : 0;
  request.lod = view.group.workgroup->jittered(lod.value_or(0), 4);
  view.put(texture.sample(sampler, request), lod.has_value());
}

// Only a gather can have offsets that are not constants.
void check_gather_offsets(const ImageLane& view) {
  constexpr Limits::Offsets allowed = Limits().gather_offsets;
  const Numbers& offsets = view.access.offset;
  if (view.group.workgroup->checks != Checks::Report ||
      has_lane(view.group.undefined_in(offsets.row, offsets.rows), view.lane))
    return;
  for (uint32_t index = 0; index < offsets.rows; ++index) {
    if (const int64_t offset = view.integer(offsets, index); !allowed.holds(offset)) {
      fault(view.group, view.step, view.lane,
            formatted("the gather offset {} lies outside {} to {}", offset, allowed.least, allowed.most));
    }
  }
}

void gather_lane(const ImageLane& view, const Texture& texture, const Sampler& sampler) {
  check_gather_offsets(view);
  constexpr uint32_t corners[] = {2, 3, 1, 0};
  const bool has_four_offsets = view.access.offset.rows == 8;
  for (uint32_t index = 0; index < 4; ++index) {
    const Texel texel = has_four_offsets ? texture.gather(sampler, view.request(2 * index), 0)
                                         : texture.gather(sampler, view.request(), corners[index]);
    view.put(index, texel, static_cast<uint32_t>(view.integer(view.access.component) & 3), true);
  }
}

void query_lod_lane(const ImageLane& view, const Texture& texture, const Sampler& sampler) {
  const std::optional<double> lod = view.lod(texture);
  const double limited = std::fmin(std::fmax(lod.value_or(0), sampler.min_lod), sampler.max_lod);
  const double level = std::fmin(std::fmax(limited, 0), texture.levels() - 1);
  const bool blends = sampler.between_levels == Filter::Linear;
  view.put({.floats = {blends ? level : std::ceil(level + 0.5) - 1, lod.value_or(0)}}, lod.has_value());
}

void query_lane(const ImageLane& view, const Texture& texture, const Sampler& /*sampler*/) {
  const ImageAccess& access = view.access;
  const int64_t level = view.integer(access.lod);
  if (level < 0 || level >= texture.levels()) return;
  const auto [width, height, depth] = texture.extent(static_cast<uint32_t>(level));
  Texel answer{.integers = {width, height, depth}};
  if (access.arrayed)
    answer.integers[access.is_cube ? 2 : access.axes] = texture.shape().layers / (access.is_cube ? 6 : 1);
  if (view.step.op == Op::ImageQueryLevels) answer.integers[0] = texture.levels();
  if (view.step.op == Op::ImageQuerySamples) answer.integers[0] = texture.shape().samples;
  view.put(answer, true);
}

// The bytes that hold a channel.
Access channel_access(const ImageLane& view, size_t texel_offset, TexelFormat::Channel channel) {
  return {view.lane, view.handle() + texel_offset + channel.offset / 8, (channel.offset % 8 + channel.width + 7U) / 8};
}

void read_lane(const ImageLane& view, const Texture& texture, const Sampler& /*sampler*/) {
  const std::optional<size_t> offset = view.locate(texture);
  if (!offset) {
    view.put({}, out_of_bounds(view.group, view.step, Mode::Image, {view.lane}, false));
    return;
  }
  const Region& region = view.group.workgroup->region_at(view.handle());
  const Texel texel = texture.load(*offset);
  for (uint32_t index = 0; index < view.access.texel.rows; ++index) {
    const TexelFormat::Channel channel = texture.format().channels[index];
    view.put(index, texel, index,
             region.shadow == nullptr || channel.width == 0 ||
                 watch_read(view.group, view.step, region, channel_access(view, *offset, channel)));
  }
}

void write_lane(const ImageLane& view, const Texture& texture, const Sampler& /*sampler*/) {
  const std::optional<size_t> offset = view.locate(texture);
  if (!offset || has_lane(view.group.helpers, view.lane)) return;
  const Numbers& value = view.access.texel;
  const TexelFormat& format = texture.format();
  const Region& region = view.group.workgroup->region_at(view.handle());
  Texel texel;
  for (uint32_t index = 0; index < value.rows; ++index) {
    if (value.is_float) texel.floats[index] = view.real(value, index);
    const uint64_t bits = view.group.row(value.row + index)[view.lane];
    texel.integers[index] = format.numeric == Numeric::Sint ? static_cast<uint64_t>(view.integer(value, index)) : bits;
  }
  const Texel old = region.shadow != nullptr ? texture.load(*offset) : texel;
  for (uint32_t index = 0; index < value.rows; ++index) {
    if (format.channels[index].width == 0) continue;
    const Mask undefined = view.group.undefined[value.row + index] & lane_bit(view.lane);
    check_use(view.group, view.step, undefined, Use::VisibleWrite);
    if (region.shadow == nullptr) continue;
    const Access access = channel_access(view, *offset, format.channels[index]);
    watch_write(
        view.group, view.step, region, access,
        written_kind(undefined == 0, format.numeric == Numeric::Sfloat, static_cast<uint32_t>(access.size)),
        value.is_float ? old.floats[index] != texel.floats[index] : old.integers[index] != texel.integers[index]);
  }
  if (format.is_integer())
    format.store_integers(region.bytes + *offset, texel.integers);
  else
    format.store_floats(region.bytes + *offset, texel.floats);
}

void point_lane(const ImageLane& view, const Texture& texture, const Sampler& /*sampler*/) {
  view.group.set(view.step.result, view.lane, view.handle() + view.locate(texture).value_or(stray_bit));
}

}  // namespace

void sample_image(Subgroup& group, const Step& step) { for_each_image_lane(group, step, true, sample_lane); }
void gather_image(Subgroup& group, const Step& step) { for_each_image_lane(group, step, true, gather_lane); }
void query_lod(Subgroup& group, const Step& step) { for_each_image_lane(group, step, true, query_lod_lane); }
void query_image(Subgroup& group, const Step& step) { for_each_image_lane(group, step, false, query_lane); }
void read_image(Subgroup& group, const Step& step) { for_each_image_lane(group, step, false, read_lane); }
void write_image(Subgroup& group, const Step& step) { for_each_image_lane(group, step, false, write_lane); }
void point_at_texel(Subgroup& group, const Step& step) { for_each_image_lane(group, step, false, point_lane); }

}  // namespace sheen::run::cpu
