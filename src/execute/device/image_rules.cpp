// The rules for images, texel buffers and samplers.
#include "execute/device/image_uses.h"
#include "execute/device/rules.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace sheen::run {
namespace {

using ImageOperand = spv::ImageOperandsMask;

std::string describe_view(std::string_view dimensions, bool is_arrayed, bool has_samples) {
  return formatted("a {}{} image{}", has_samples ? "multisampled " : "", dimensions, is_arrayed ? " array" : "");
}

std::string describe_view(const ImageShape& shape) {
  return describe_view(shape.cube ? "cube" : formatted("{}D", shape.dimensions), shape.arrayed, shape.samples > 1);
}

std::string describe_view(const Inst& image) {
  const auto dim = static_cast<spv::Dim>(image.literal(0));
  const std::string dimensions =
      dim == spv::Dim::Cube ? "cube" : formatted("{}D", dim <= spv::Dim::Dim3D ? image.literal(0) + 1 : 2);
  return describe_view(dimensions, image.literal(2) != 0, image.literal(3) != 0);
}

std::string describe_numbers(bool is_integer, bool with_sign, bool is_wide) {
  const std::string_view integers = with_sign ? "signed integers" : "unsigned integers";
  return formatted("{}{}", is_wide ? "64-bit " : "", is_integer ? integers : "floats");
}

bool is_linear(const Sampler& sampler) {
  return std::max({sampler.magnify, sampler.minify, sampler.between_levels}) == Filter::Linear;
}

class ImageRules {
 public:
  ImageRules(const Reflection& reflection, const Dispatch& work, const Device& device)
      : reflection_(reflection), shader_(reflection.shader), work_(work), device_(device) {}

  void check() const {
    for (const Resource& resource : reflection_.resources) {
      if (!has_texels(resource)) continue;
      const std::span<const Descriptor> bound = descriptors_of({resource.variable});
      for (const Descriptor& descriptor : bound) check_type(resource, descriptor);
    }
    for (const ImageUse& use : uses_) {
      check_offsets(use);
      if (use.samples() && use.image.variable && use.sampler.variable) check_sampling(use);
    }
  }

 private:
  static bool has_texels(const Resource& resource) {
    return resource.kind != DescriptorKind::Sampler && resource.kind < DescriptorKind::UniformBuffer;
  }

  // Those that it may be.
  std::span<const Descriptor> descriptors_of(const DescriptorSource& source) const {
    const Resource& resource = reflection_.resource_of(source.variable);
    std::span<const Descriptor> all = work_.find(resource.set, resource.binding)->elements;
    if (shader_.op(resource.array) != Op::TypeRuntimeArray) all = all.first(reflection_.descriptor_count(resource));
    if (!source.element) return all;
    return *source.element < all.size() ? all.subspan(*source.element, 1) : all.first(0);
  }

  // An instruction may override the sign of the image's type.
  bool is_read_with_sign(const Resource& resource) const {
    for (const ImageUse& use : uses_) {
      if (use.image.variable == resource.variable && use.has(ImageOperand::SignExtend | ImageOperand::ZeroExtend))
        return use.has(ImageOperand::SignExtend);
    }
    return is_signed(shader_, reflection_.image_type(resource).operand(0));
  }

  // Empty if they match.
  std::string find_mismatch(const Resource& resource, const Descriptor& descriptor) const {
    const Inst& image = reflection_.image_type(resource);
    const TexelFormat& bound = descriptor.format;
    if (is_image(resource.kind) && describe_view(image) != describe_view(descriptor.shape))
      return formatted("as {}, but {} is bound", describe_view(image), describe_view(descriptor.shape));
    const Id scalar = image.operand(0);
    const std::string wanted =
        describe_numbers(is_int(shader_, scalar), is_read_with_sign(resource), bit_width(shader_, scalar) == 64);
    const std::string held =
        describe_numbers(bound.is_integer(), bound.numeric == Numeric::Sint, bound.channels[0].width == 64);
    if (wanted != held) return formatted("for {}, but its format, {}, holds {}", wanted, bound.name, held);
    const std::optional<TexelFormat> declared = find_image_format(image.literal(5));
    if (declared && declared->name != bound.name)
      return formatted("with the format {}, but it is bound with {}", declared->name, bound.name);
    return "";
  }

  // Variables of several types may share a binding, and each then uses the descriptors that suit it.
  void check_type(const Resource& resource, const Descriptor& descriptor) const {
    const std::string mismatch = find_mismatch(resource, descriptor);
    const auto suits = [&](const Resource& other) {
      return other.set == resource.set && other.binding == resource.binding && has_texels(other) &&
             find_mismatch(other, descriptor).empty();
    };
    if (!mismatch.empty() && std::ranges::none_of(reflection_.resources, suits))
      fail("the shader uses {} {}", reflection_.describe(resource), mismatch);
  }

  void check_offsets(const ImageUse& use) const {
    if (!use.offset()) return;
    const Limits limits = device_.limits();
    const Limits::Offsets allowed = use.gathers() ? limits.gather_offsets : limits.texel_offsets;
    for (std::vector<Id> pending{use.offset()}; !pending.empty();) {
      const Id id = take_last(pending);
      const Inst& inst = shader_[id];
      if (inst.has(Trait::Constant) && !is_undef(shader_, id) && is_scalar(shader_, inst.type)) {
        const int64_t offset = sign_extend(reflection_.value_of(id), std::min(bit_width(shader_, inst.type), 32U));
        if (allowed.holds(offset)) continue;
        fail<Unsupported>("the device takes {} offsets from {} to {}, not {}", use.gathers() ? "gather" : "texel",
                          allowed.least, allowed.most, offset);
      }
      if (inst.op == Op::ConstantComposite || inst.op == Op::SpecConstantComposite ||
          inst.op == Op::ConstantCompositeReplicateEXT || inst.op == Op::CompositeConstruct)
        pending.insert(pending.end(), inst.operands().begin(), inst.operands().end());
    }
  }

  // Empty if the instruction may sample the image so.
  static std::string_view find_misuse(const ImageUse& use, const Descriptor& image, const Sampler& sampler) {
    const bool is_integer = image.format.is_integer();
    if (is_integer && is_linear(sampler)) return "a linear filter, but it holds integers";
    if (use.compares() && !sampler.compare) return "a depth reference, but its sampler does not compare";
    if (!use.compares() && sampler.compare) return "no depth reference, but its sampler compares";
    const auto modes = std::span(sampler.address).first(image.shape.dimensions);
    const bool has_integer_border = sampler.border == Border::IntTransparent || sampler.border == Border::IntBlack ||
                                    sampler.border == Border::IntWhite;
    if (std::ranges::count(modes, AddressMode::ClampToBorder) > 0 && has_integer_border != is_integer)
      return is_integer ? "a float border, but it holds integers" : "an integer border, but it holds floats";
    if (sampler.normalized) return "";
    if (image.shape.dimensions == 3 || image.shape.cube || image.shape.arrayed ||
        image.shape.levels - image.base_level > 1)
      return "unnormalised coordinates, which need a 1D or 2D image of one level and layer";
    const bool is_plain =
        use.inst->op == Op::ImageSampleExplicitLod || use.inst->op == Op::ImageSparseSampleExplicitLod;
    if (!is_plain || use.offset())
      return "unnormalised coordinates, which allow only an explicit level, with no offset";
    return "";
  }

  // Where an index is chosen at run time, one lawful choice is enough.
  void check_sampling(const ImageUse& use) const {
    std::string_view misuse;
    const Descriptor* unfiltered = nullptr;
    for (const Descriptor& image : descriptors_of(use.image)) {
      const bool is_combined = use.sampler == use.image;
      for (const Descriptor& holder : is_combined ? std::span(&image, 1) : descriptors_of(use.sampler)) {
        misuse = find_misuse(use, image, holder.sampler);
        if (!misuse.empty()) continue;
        if (!is_linear(holder.sampler) || holder.sampler.compare || device_.filters(image.format)) return;
        unfiltered = &image;
      }
    }
    if (unfiltered) fail<Unsupported>("the device does not filter images of {}", unfiltered->format.name);
    if (!misuse.empty())
      fail("the shader samples {} with {}", reflection_.describe(reflection_.resource_of(use.image.variable)), misuse);
  }

  const Reflection& reflection_;
  const Shader& shader_;
  const Dispatch& work_;
  const Device& device_;
  std::vector<ImageUse> uses_ = find_image_uses(reflection_);
};

void check_unnormalised(const Sampler& sampler) {
  const auto clamps = [](AddressMode mode) {
    return mode == AddressMode::ClampToEdge || mode == AddressMode::ClampToBorder;
  };
  if (!clamps(sampler.address[0]) || !clamps(sampler.address[1]) || sampler.magnify != sampler.minify ||
      sampler.compare)
    fail("with unnormalised coordinates, Vulkan needs U and V clamped, one filter and no comparison");
}

}  // namespace

void check_image_rules(const Reflection& reflection, const Dispatch& work, const Device& device) {
  for (const Binding& binding : work.bindings) {
    for (const Descriptor& descriptor : binding.elements) {
      if (!descriptor.sampler.normalized) check_unnormalised(descriptor.sampler);
    }
  }
  ImageRules(reflection, work, device).check();
}

}  // namespace sheen::run
