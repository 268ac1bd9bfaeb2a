// Does in arithmetic what a target's texture unit cannot: projection, offsets, gradients, the coordinates of rectangles
// and the sizes of levels.
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/lower/image_access.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using enum Op;

Op without_projection(Op op) {
  const bool is_implicit = has_trait(op, Trait::Convergent);
  if (in_family(op, Family::DepthComparison))
    return is_implicit ? ImageSampleDrefImplicitLod : ImageSampleDrefExplicitLod;
  return is_implicit ? ImageSampleImplicitLod : ImageSampleExplicitLod;
}

// Lowers one instruction. Its arithmetic is on 32-bit floats.
class TextureLowering {
 public:
  TextureLowering(Shader& shader, Id id, uint32_t features)
      : shader_(shader),
        id_(id),
        math_(shader, id),
        type_(image_type_of(shader, image_of(shader[id]))),
        features_(features) {
    math_.flags = shader[id].flags - Flag::RelaxedPrecision;
  }

  bool lower_query() {
    Inst& query = shader_[id_];
    if (query.op == ImageQuerySize) {
      if (!is_unwanted_rectangle() || type_.sampled == 2) return false;
      query.op = ImageQuerySizeLod;
      shader_.append_operand(id_, math_.word(0));
      return true;
    }
    if (!wants(texture_features::level_sizes) || scalar_bits(shader_, query.operand(1)) == 0U) return false;
    const Id first = math_.emit(query.op, query.type, {image_of(query), math_.word(0)}, {}, query.flags);
    shader_.replace(id_, math_.tabulate(query.type, [&](uint32_t axis) {
      const Id length = math_.element(first, axis);
      return axis < size_axes() ? at_level(length, query.operand(1)) : length;
    }));
    return true;
  }

  bool lower_access() {
    ImageAccess access(shader_[id_]);
    if ((access.constant_offsets || access.offsets) && wants(texture_features::four_offsets)) {
      gather_four_times(access);
      return true;
    }
    const bool is_sampled = in_family(access.op, Family::Sampling | Family::Gather);
    const bool has_one_level = type_.dim == spv::Dim::Rect || !is_sampled ||
                               (in_family(access.op, Family::Gather) && !access.lod && !access.bias);
    const bool shifts = (access.constant_offset || access.offset) &&
                        wants(has_one_level ? texture_features::offsets : texture_features::sample_offsets);
    // SPIR-V gives a rectangle no level of detail.
    const bool measures =
        access.along_x && (type_.dim != spv::Dim::Rect || is_unwanted_rectangle()) &&
        wants(type_.dim == spv::Dim::Cube ? texture_features::cube_gradients : texture_features::gradients);
    const bool normalises = is_sampled && is_unwanted_rectangle();
    // An offset applies after the division.
    const bool projects = in_family(access.op, Family::Projective) && (wants(texture_features::projection) || shifts);
    if (!shifts && !measures && !normalises && !projects) return false;

    if (projects) project(access);
    if (measures) replace_gradients(access);
    if (shifts) is_sampled ? shift_position(access, has_one_level) : shift_texel(access);
    if (normalises) normalise(access);
    access.write_to(shader_, id_);
    return true;
  }

  void take_gradients() {
    ImageAccess access(shader_[id_]);
    if (in_family(access.op, Family::Projective)) project(access);
    fix_derivatives(access);
    access.write_to(shader_, id_);
  }

 private:
  bool wants(uint32_t features) const { return (features_ & features) != 0; }
  bool is_unwanted_rectangle() const { return type_.dim == spv::Dim::Rect && wants(texture_features::rectangles); }
  uint32_t size_axes() const { return type_.dim == spv::Dim::Cube ? 2 : type_.axes(); }

  Id single() const { return float_type(shader_, 32); }
  Id real(double value) const { return constant_of(shader_, single(), from_double(value, 32)); }
  Id real_at(Id vector, uint32_t index) {
    const Id value = math_.element(vector, index);
    return math_.type_of(value) == single() ? value : math_.typed(FConvert, single(), {value});
  }
  // The components of a coordinate that lie along the image's axes become `change(value, axis)`.
  template <class Change>
  Id with_axes(Id vector, uint32_t lanes, Change change) {
    return math_.tabulate(vector_type(shader_, single(), lanes), [&](uint32_t axis) {
      const Id value = real_at(vector, axis);
      return axis < type_.axes() ? change(value, axis) : value;
    });
  }
  uint32_t coordinates_of(const ImageAccess& access) const {
    return type_.axes() + (type_.is_arrayed || in_family(access.op, Family::Projective) ? 1 : 0);
  }

  Id image() {
    const Id sampled = image_of(shader_[id_]);
    if (!image_)
      image_ = math_.emit(Image, shader_[math_.type_of(sampled)].operand(0), {sampled}, {},
                          shader_[sampled].flags & Flag::NonUniform);
    return image_;
  }
  // Of the first level.
  Id length(uint32_t axis) {
    if (!size_) {
      const Id type = vector_type(shader_, math_.word_type(), size_axes() + (type_.is_arrayed ? 1 : 0));
      const bool has_levels = type_.dim != spv::Dim::Rect || is_unwanted_rectangle();
      size_ = has_levels ? math_.emit(ImageQuerySizeLod, type, {image(), math_.word(0)})
                         : math_.emit(ImageQuerySize, type, {image()});
    }
    return math_.element(size_, axis);
  }
  Id as_real(Id length) { return math_.typed(ConvertUToF, single(), {length}); }
  // A null descriptor has the size 0 at every level.
  Id at_level(Id length, Id level) {
    return math_(UMax, {math_(ShiftRightLogical, {length, level}), math_(UMin, {length, math_.integer(length, 1)})});
  }

  void project(ImageAccess& access) {
    const Id divisor = real_at(access.coordinate, type_.axes());
    access.coordinate = with_axes(access.coordinate, type_.axes(),
                                  [&](Id value, uint32_t /*axis*/) { return math_(FDiv, {value, divisor}); });
    if (access.third) access.third = math_(FDiv, {real_at(access.third, 0), divisor});
    access.op = without_projection(access.op);
  }

  void normalise(ImageAccess& access) {
    const auto divide = [&](Id value, uint32_t axis) { return math_(FDiv, {value, as_real(length(axis))}); };
    access.coordinate = with_axes(access.coordinate, coordinates_of(access), divide);
    for (Id* gradient : {&access.along_x, &access.along_y}) {
      if (*gradient) *gradient = with_axes(*gradient, type_.axes(), divide);
    }
  }

  // How far a gradient moves the point on the face of a cube, in units of its side. The axis that the face is
  // perpendicular to gives 0.
  Id across_face(Id direction, Id gradient) {
    Id major = real_at(direction, 2);
    Id change = real_at(gradient, 2);
    for (const uint32_t axis : {1U, 0U}) {
      const Id value = real_at(direction, axis);
      const Id is_larger = math_(FOrdGreaterThan, {math_(FAbs, {value}), math_(FAbs, {major})});
      major = math_(Select, {is_larger, value, major});
      change = math_(Select, {is_larger, real_at(gradient, axis), change});
    }
    const Id twice_major = math_(FAdd, {major, major});
    return with_axes(direction, 3, [&](Id value, uint32_t axis) {
      const Id drift = math_(FMul, {math_(FDiv, {value, major}), change});
      return math_(FDiv, {math_(FSub, {real_at(gradient, axis), drift}), twice_major});
    });
  }

  Id lod_of_gradients(const ImageAccess& access) {
    const bool is_cube = type_.dim == spv::Dim::Cube;
    Id longest = real(0x1p-126);  // squared, and never 0, which has no logarithm
    for (Id gradient : {access.along_x, access.along_y}) {
      if (is_cube) gradient = across_face(access.coordinate, gradient);
      const Id texels = with_axes(gradient, type_.axes(), [&](Id value, uint32_t axis) {
        return type_.dim == spv::Dim::Rect ? value : math_(FMul, {value, as_real(length(is_cube ? 0 : axis))});
      });
      longest = math_(NMax, {longest, math_(type_.axes() > 1 ? Dot : FMul, {texels, texels})});
    }
    const Id lod = math_(FMul, {math_(Log2, {longest}), real(0.5)});
    return access.least_lod ? math_(NMax, {lod, real_at(access.least_lod, 0)}) : lod;
  }

  // The level that is nearest to what is sampled.
  Id nearest_level(const ImageAccess& access) {
    Id lod = access.lod ? real_at(access.lod, 0) : Id{};
    if (access.along_x) lod = lod_of_gradients(access);
    if (!lod) {
      const Id position = with_axes(access.coordinate, type_.axes(), [](Id value, uint32_t /*axis*/) { return value; });
      lod = real_at(math_.emit(ImageQueryLod, vector_type(shader_, single(), 2), {access.image, position}), 1);
      if (access.bias) lod = math_(FAdd, {lod, real_at(access.bias, 0)});
      if (access.least_lod) lod = math_(NMax, {lod, real_at(access.least_lod, 0)});
    }
    const Id last = math_(FSub, {as_real(math_.emit(ImageQueryLevels, math_.word_type(), {image()})), real(1)});
    const Id level = math_(NMax, {math_(NMin, {math_(Ceil, {math_(FSub, {lod, real(0.5)})}), last}), real(0)});
    return math_.typed(ConvertFToU, math_.word_type(), {level});
  }

  static Id take_offset(ImageAccess& access) {
    return std::exchange(access.offset ? access.offset : access.constant_offset, Id{});
  }

  void shift_texel(ImageAccess& access) {
    const Id offset = take_offset(access);
    const Id type = math_.type_of(access.coordinate);
    access.coordinate = math_.tabulate(type, [&](uint32_t axis) {
      const Id value = math_.element(access.coordinate, axis);
      if (axis >= lane_count(shader_, math_.type_of(offset))) return value;
      return math_.plus(value, math_.resize(scalar_type(shader_, type), math_.element(offset, axis), true));
    });
  }

  void shift_position(ImageAccess& access, bool has_one_level) {
    const Id offset = take_offset(access);
    const Id level = has_one_level ? Id{} : nearest_level(access);
    // Neighbours may move by different amounts, which must not change the derivatives.
    if (level && in_family(access.op, Family::Sampling) && !access.lod && !access.along_x) fix_derivatives(access);
    access.coordinate = with_axes(access.coordinate, coordinates_of(access), [&](Id value, uint32_t axis) {
      Id shift = math_.typed(ConvertSToF, single(), {math_.element(offset, axis)});
      if (type_.dim != spv::Dim::Rect)
        shift = math_(FDiv, {shift, as_real(level ? at_level(length(axis), level) : length(axis))});
      return math_(FAdd, {value, shift});
    });
  }

  // Turns an implicit level of detail into gradients, or into the level itself if those are unwanted too.
  void fix_derivatives(ImageAccess& access) {
    const Id scale = access.bias ? math_(Exp2, {real_at(std::exchange(access.bias, Id{}), 0)}) : Id{};
    const auto gradient = [&](Op derivative) {
      return with_axes(access.coordinate, type_.axes(), [&](Id value, uint32_t /*axis*/) {
        return scale ? math_(FMul, {math_(derivative, {value}), scale}) : math_(derivative, {value});
      });
    };
    access.along_x = gradient(DPdxCoarse);
    access.along_y = gradient(DPdyCoarse);
    const bool compares = in_family(access.op, Family::DepthComparison);
    if (in_family(access.op, Family::Sparse))
      access.op = compares ? ImageSparseSampleDrefExplicitLod : ImageSparseSampleExplicitLod;
    else
      access.op = compares ? ImageSampleDrefExplicitLod : ImageSampleExplicitLod;
    if (wants(texture_features::gradients)) replace_gradients(access);
  }

  void replace_gradients(ImageAccess& access) {
    access.lod = lod_of_gradients(access);
    access.along_x = access.along_y = access.least_lod = {};
  }

  // Each offset gives the texel that a gather of its own puts last. The walk comes to those gathers next.
  void gather_four_times(ImageAccess access) {
    const Id type = shader_.type_of(id_);
    const bool is_sparse = in_family(access.op, Family::Sparse);
    const Id offsets = std::exchange(access.offsets ? access.offsets : access.constant_offsets, Id{});
    Id code;
    const Id texels = math_.tabulate(is_sparse ? shader_[type].operand(1) : type, [&](uint32_t index) {
      const Id offset = math_.element(offsets, index);
      access.constant_offset = shader_[offset].has(Trait::Constant) ? offset : Id{};
      access.offset = access.constant_offset ? Id{} : offset;
      const Id gather = math_.copy(id_);
      access.write_to(shader_, gather);
      if (!is_sparse) return math_.element(gather, 3);
      const Id own = math_.element(gather, 0);
      code = code ? math_(Select, {math_.emit(ImageSparseTexelsResident, bool_type(shader_), {code}), own, code}) : own;
      return math_.extract(gather, {1, 3});
    });
    shader_.replace(id_, is_sparse ? math_.construct(type, {code, texels}) : texels);
  }

  Shader& shader_;
  Id id_;
  Math math_;
  ImageType type_;
  uint32_t features_;
  Id image_;
  Id size_;
};

}  // namespace

void make_gradients_explicit(Shader& shader, Id sample) { TextureLowering(shader, sample, 0).take_gradients(); }

bool lower_textures(PassContext& context, const LoweringOptions::Textures& options) {
  Shader& shader = context.shader;
  bool progress = false;
  for_each_in_shader(shader, [&](Id id) {
    const Op op = shader.op(id);
    if (is_image_access(op)) progress |= TextureLowering(shader, id, options.features).lower_access();
    if (op == ImageQuerySize || op == ImageQuerySizeLod)
      progress |= TextureLowering(shader, id, options.features).lower_query();
  });
  if ((options.features & texture_features::rectangles) == 0) return progress;
  progress |= change_image_types(shader, [](ImageType& type) {
    if (type.dim == spv::Dim::Rect) type.dim = spv::Dim::Dim2D;
  });
  return remove_capabilities(shader, {spv::Capability::SampledRect, spv::Capability::ImageRect}) || progress;
}

}  // namespace sheen
