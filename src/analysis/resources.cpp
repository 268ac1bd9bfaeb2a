#include "analysis/resources.h"

#include <array>

#include "ir/annotations.h"

namespace sheen {

namespace {

DescriptorKind kind_of_image(const Inst& image, bool is_combined) {
  using enum DescriptorKind;
  const bool is_storage = image.literal(4) == 2;
  const auto dim = static_cast<spv::Dim>(image.literal(0));
  if (dim == spv::Dim::SubpassData) return InputAttachment;
  if (dim == spv::Dim::Buffer) return is_storage ? StorageTexelBuffer : UniformTexelBuffer;
  if (is_combined) return CombinedImageSampler;
  return is_storage ? StorageImage : SampledImage;
}

}  // namespace

Modes mode_bit(const Shader& shader, Id root) {
  switch (mode_of(shader, root)) {
    case Mode::Function:
    case Mode::Private: return modes::local;
    case Mode::Input: return modes::input;
    case Mode::Output: return modes::output;
    case Mode::Uniform:
      return descriptor_kind(shader, Mode::Uniform, held_type(shader, root)) == DescriptorKind::StorageBuffer
                 ? modes::storage
                 : modes::uniform;
    case Mode::StorageBuffer: return modes::storage;
    case Mode::PushConstant: return modes::push_constant;
    case Mode::Workgroup: return modes::shared;
    case Mode::PhysicalStorageBuffer: return modes::physical;
    case Mode::UniformConstant: return modes::handle;
    default: return modes::other;
  }
}

std::vector<Id> global_variables(const Shader& shader, Modes chosen) {
  std::vector<Id> variables;
  for (const Id id : shader.globals) {
    if (shader.op(id) == Op::Variable && (mode_bit(shader, id) & chosen) != 0) variables.push_back(id);
  }
  return variables;
}

std::optional<DescriptorKind> descriptor_kind(const Shader& shader, Mode mode, Id type) {
  using enum DescriptorKind;
  type = without_array_levels(shader, type);
  if (mode == Mode::Uniform)
    return has_decoration(shader, type, spv::Decoration::BufferBlock) ? StorageBuffer : UniformBuffer;
  if (mode == Mode::StorageBuffer) return StorageBuffer;
  if (mode == Mode::AtomicCounter) return AtomicCounter;
  if (mode != Mode::UniformConstant) return std::nullopt;
  switch (shader.op(type)) {
    case Op::TypeSampler: return Sampler;
    case Op::TypeImage: return kind_of_image(shader[type], false);
    case Op::TypeSampledImage: return kind_of_image(shader[shader[type].operand(0)], true);
    case Op::TypeAccelerationStructureKHR: return AccelerationStructure;
    case Op::TypeTensorARM: return Tensor;
    default: return type ? LooseUniform : Heap;
  }
}

DescriptorNames names_of(DescriptorKind kind) {
  static constexpr auto names = std::to_array<DescriptorNames>({
      {"sampler", "a sampler"},
      {"combined_image_sampler", "a combined image and sampler"},
      {"sampled_image", "a sampled image"},
      {"storage_image", "a storage image"},
      {"uniform_texel_buffer", "a uniform texel buffer"},
      {"storage_texel_buffer", "a storage texel buffer"},
      {"uniform_buffer", "a uniform buffer"},
      {"storage_buffer", "a storage buffer"},
      {"uniform_buffer_dynamic", "a dynamic uniform buffer"},
      {"storage_buffer_dynamic", "a dynamic storage buffer"},
      {"input_attachment", "an input attachment"},
      {"acceleration_structure", "an acceleration structure"},
      {"tensor", "a tensor"},
      {"descriptor_heap", "a descriptor heap"},
      {"atomic_counter", "an atomic counter"},
      {"uniform", "a uniform outside a block"},
  });
  return names[static_cast<size_t>(kind)];
}

std::pair<uint32_t, uint32_t> binding_of(const Shader& shader, Id variable) {
  return {decoration_value(shader, variable, spv::Decoration::DescriptorSet).value_or(0),
          decoration_value(shader, variable, spv::Decoration::Binding).value_or(0)};
}

}  // namespace sheen
