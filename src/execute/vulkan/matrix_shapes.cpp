#include "execute/vulkan/requirements.h"

#include <bit>

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::run::vulkan {
namespace {

// A is M x K, B is K x N, and C and the result are M x N.
enum MatrixRole : uint8_t { MatrixA, MatrixB, MatrixC, MatrixResult, MatrixRoleCount };

struct MatrixType {
  Id scalar;
  uint32_t scope = 0;
  uint32_t rows = 0;
  uint32_t columns = 0;
  MatrixRole role = MatrixA;
};

// One that the device can do.
struct MatrixProduct {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  std::array<VkComponentTypeKHR, MatrixRoleCount> components{};
  bool saturates = false;
  VkScopeKHR scope{};
  bool takes_multiples = false;  // of its sizes

  bool takes(const MatrixType& type, MatrixRole role, VkComponentTypeKHR component) const {
    const auto fits = [&](uint32_t size, uint32_t own) { return takes_multiples ? size % own == 0 : size == own; };
    return type.scope == static_cast<uint32_t>(scope) && components[role] == component &&
           fits(type.rows, role == MatrixB ? k : m) && fits(type.columns, role == MatrixA ? k : n);
  }
};

std::vector<MatrixProduct> list_products(const Context& context, const Reflection& reflection) {
  const Functions& vk = context.vk;
  std::vector<MatrixProduct> products;
  const auto add = [&](const auto& one, uint32_t m, uint32_t n, uint32_t k, bool takes_multiples) {
    const std::array components{one.AType, one.BType, one.CType, one.ResultType};
    products.push_back({m, n, k, components, one.saturatingAccumulation != 0, one.scope, takes_multiples});
  };
  for (const auto& one : list_of<VkCooperativeMatrixPropertiesKHR>(
           std::bind_front(vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR, context.physical),
           {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR})) {
    add(one, one.MSize, one.NSize, one.KSize, false);
  }
  if (!context.enables("cooperativeMatrixFlexibleDimensions")) return products;
  const auto [x, y, z] = reflection.workgroup_size();
  for (const auto& one : list_of<VkCooperativeMatrixFlexibleDimensionsPropertiesNV>(
           std::bind_front(vk.GetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV, context.physical),
           {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV})) {
    if (one.scope == VK_SCOPE_WORKGROUP_KHR && one.workgroupInvocations != x * y * z) continue;
    add(one, one.MGranularity, one.NGranularity, one.KGranularity, true);
  }
  return products;
}

class MatrixShapes {
 public:
  MatrixShapes(const Context& context, const Reflection& reflection)
      : reflection_(reflection), shader_(reflection.shader), products_(list_products(context, reflection)) {}

  // Only a product says whether integers have a sign.
  void require_type(Id id) const {
    const MatrixType type = read_type(id);
    for (const MatrixProduct& product : products_) {
      for (const bool with_sign : {false, true}) {
        const VkComponentTypeKHR component = component_of(type.scalar, with_sign);
        if (product.takes(type, type.role, component)) return;
        if (type.role == MatrixC && product.takes(type, MatrixResult, component)) return;
      }
    }
    constexpr std::array roles{"the left factor", "the right factor", "the accumulator"};
    fail<Unsupported>("the device lacks cooperative matrices of {} as {}", describe_matrix(type), roles[type.role]);
  }

  void require_product(const Inst& inst) const {
    const auto factor = [&](size_t index) { return read_type(shader_.type_of(inst.operand(index))); };
    const std::array types{factor(0), factor(1), factor(2), read_type(inst.type)};
    // Its lowest bits give a sign to each role in turn.
    const uint32_t mask = inst.literals().empty() ? 0 : inst.literal(0);
    const bool saturates = mask & static_cast<uint32_t>(spv::CooperativeMatrixOperandsMask::SaturatingAccumulationKHR);
    for (const MatrixProduct& product : products_) {
      const auto suits = [&](MatrixRole role) {
        return product.takes(types[role], role, component_of(types[role].scalar, mask >> role & 1));
      };
      if (product.saturates == saturates && suits(MatrixA) && suits(MatrixB) && suits(MatrixC) && suits(MatrixResult))
        return;
    }
    fail<Unsupported>("the device lacks the {}product of cooperative matrices of {} and {}, added to {}",
                      saturates ? "saturating " : "", describe_matrix(types[MatrixA]), describe_matrix(types[MatrixB]),
                      describe_matrix(types[MatrixC]));
  }

 private:
  MatrixType read_type(Id id) const {
    const auto value = [&](size_t index) { return reflection_.value_of(shader_[id].operand(index)); };
    if (value(4) > MatrixC) fail("a cooperative matrix has the unknown use {}", value(4));
    return {shader_[id].operand(0), value(1), value(2), value(3), static_cast<MatrixRole>(value(4))};
  }

  VkComponentTypeKHR component_of(Id scalar, bool with_sign) const {
    const int doublings = std::countr_zero(bit_width(shader_, scalar) / 8);
    if (is_int(shader_, scalar))
      return static_cast<VkComponentTypeKHR>((with_sign ? VK_COMPONENT_TYPE_SINT8_KHR : VK_COMPONENT_TYPE_UINT8_KHR) +
                                             doublings);
    if (shader_[scalar].literals().size() == 1)
      return static_cast<VkComponentTypeKHR>(VK_COMPONENT_TYPE_FLOAT16_KHR + doublings - 1);
    switch (static_cast<spv::FPEncoding>(shader_[scalar].literal(1))) {
      case spv::FPEncoding::BFloat16KHR: return VK_COMPONENT_TYPE_BFLOAT16_KHR;
      case spv::FPEncoding::Float8E4M3EXT: return VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT;
      case spv::FPEncoding::Float8E5M2EXT: return VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT;
      default: return VK_COMPONENT_TYPE_MAX_ENUM_KHR;
    }
  }

  std::string describe_matrix(const MatrixType& type) const {
    return formatted("{} x {} {}-bit {}{}", type.rows, type.columns, bit_width(shader_, type.scalar),
                     is_int(shader_, type.scalar) ? "integers" : "floats",
                     type.scope == VK_SCOPE_SUBGROUP_KHR ? "" : " beyond a subgroup");
  }

  const Reflection& reflection_;
  const Shader& shader_;
  std::vector<MatrixProduct> products_;
};

}  // namespace

void require_matrix_shapes(const Context& context, const Reflection& reflection) {
  const Shader& shader = reflection.shader;
  if (!shader.has_capability(spv::Capability::CooperativeMatrixKHR)) return;
  const MatrixShapes shapes(context, reflection);
  for (const Id id : shader.globals) {
    if (shader.op(id) == Op::TypeCooperativeMatrixKHR) shapes.require_type(id);
  }
  for_each_in_shader(shader, [&](Id id) {
    if (shader.op(id) == Op::CooperativeMatrixMulAddKHR) shapes.require_product(shader[id]);
  });
}

}  // namespace sheen::run::vulkan
