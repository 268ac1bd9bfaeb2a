#include "reflect/type_names.h"

#include "ir/annotations.h"
#include "support/format.h"

namespace sheen {
namespace {

struct NumberName {
  std::string scalar;
  std::string prefix;  // of "vec" and "mat"
};

NumberName number_name(const Shader& shader, Id scalar) {
  const uint32_t width = bit_width(shader, scalar);
  if (is_bool(shader, scalar)) return {"bool", "b"};
  if (is_int(shader, scalar)) {
    const std::string word = is_signed(shader, scalar) ? "int" : "uint";
    if (width == 32) return {word, word.substr(0, 1)};
    return {format("{}{}_t", word, width), format("{}{}", word[0], width)};
  }
  if (shader[scalar].literals().size() > 1) {
    const auto encoding = static_cast<spv::FPEncoding>(shader[scalar].literal(1));
    if (encoding == spv::FPEncoding::BFloat16KHR) return {"bfloat16_t", "bf16"};
    if (encoding == spv::FPEncoding::Float8E4M3EXT) return {"floate4m3_t", "fe4m3"};
    if (encoding == spv::FPEncoding::Float8E5M2EXT) return {"floate5m2_t", "fe5m2"};
  }
  if (width == 32) return {"float", ""};
  if (width == 64) return {"double", "d"};
  return {format("float{}_t", width), format("f{}", width)};
}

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

std::string type_name(const Shader& shader, Id type) {
  if (is_scalar(shader, type)) return number_name(shader, type).scalar;
  const Inst& inst = shader[type];
  switch (inst.op) {
    case Op::TypeVector:
      if (!is_scalar(shader, inst.operand(0))) return "other";
      return format("{}vec{}", number_name(shader, inst.operand(0)).prefix, inst.literal(0));
    case Op::TypeMatrix: {
      const uint32_t rows = lane_count(shader, inst.operand(0));
      return format("{}mat{}{}", number_name(shader, scalar_type(shader, inst.operand(0))).prefix, inst.literal(0),
                    rows == inst.literal(0) ? "" : format("x{}", rows));
    }
    case Op::TypeStruct: return "struct";
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: return "pointer";
    case Op::TypeSampler: return "sampler";
    case Op::TypeImage: return "image";
    case Op::TypeSampledImage: return "sampled_image";
    case Op::TypeAccelerationStructureKHR: return "acceleration_structure";
    default: return "other";
  }
}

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
