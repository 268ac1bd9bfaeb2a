#include "ir/glsl_type_name.h"

#include "ir/types.h"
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
    return {formatted("{}{}_t", word, width), formatted("{}{}", word[0], width)};
  }
  if (shader[scalar].literals().size() > 1) {
    const auto encoding = static_cast<spv::FPEncoding>(shader[scalar].literal(1));
    if (encoding == spv::FPEncoding::BFloat16KHR) return {"bfloat16_t", "bf16"};
    if (encoding == spv::FPEncoding::Float8E4M3EXT) return {"floate4m3_t", "fe4m3"};
    if (encoding == spv::FPEncoding::Float8E5M2EXT) return {"floate5m2_t", "fe5m2"};
  }
  if (width == 32) return {"float", ""};
  if (width == 64) return {"double", "d"};
  return {formatted("float{}_t", width), formatted("f{}", width)};
}

}  // namespace

std::string glsl_type_name(const Shader& shader, Id type) {
  if (is_scalar(shader, type)) return number_name(shader, type).scalar;
  const Inst& inst = shader[type];
  switch (inst.op) {
    case Op::TypeVector:
      if (!is_scalar(shader, inst.operand(0))) return "other";
      return formatted("{}vec{}", number_name(shader, inst.operand(0)).prefix, inst.literal(0));
    case Op::TypeMatrix: {
      const uint32_t rows = lane_count(shader, inst.operand(0));
      return formatted("{}mat{}{}", number_name(shader, scalar_type(shader, inst.operand(0))).prefix, inst.literal(0),
                       rows == inst.literal(0) ? "" : formatted("x{}", rows));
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

}  // namespace sheen
