#include "reports/reflect/descriptor_kind.h"

#include "ir/annotations.h"

namespace sheen {
namespace {

std::string_view image_kind(const Inst& image, bool is_combined) {
  const bool is_storage = image.literal(4) == 2;
  switch (static_cast<spv::Dim>(image.literal(0))) {
    case spv::Dim::SubpassData: return "input_attachment";
    case spv::Dim::Buffer: return is_storage ? "storage_texel_buffer" : "uniform_texel_buffer";
    default: break;
  }
  if (is_combined) return "combined_image_sampler";
  return is_storage ? "storage_image" : "sampled_image";
}

std::string_view handle_kind(const Shader& shader, Id type) {
  if (!type) return "descriptor_heap";
  switch (shader.op(type)) {
    case Op::TypeSampler: return "sampler";
    case Op::TypeImage: return image_kind(shader[type], false);
    case Op::TypeSampledImage: return image_kind(shader[shader[type].operand(0)], true);
    case Op::TypeAccelerationStructureKHR: return "acceleration_structure";
    case Op::TypeTensorARM: return "tensor";
    default: return "uniform";
  }
}

}  // namespace

std::string_view descriptor_kind(const Shader& shader, Mode mode, Id type) {
  switch (mode) {
    case Mode::Uniform:
      return has_decoration(shader, type, spv::Decoration::BufferBlock) ? "storage_buffer" : "uniform_buffer";
    case Mode::StorageBuffer: return "storage_buffer";
    case Mode::UniformConstant: return handle_kind(shader, type);
    case Mode::AtomicCounter: return "atomic_counter";
    default: return {};
  }
}

}  // namespace sheen
