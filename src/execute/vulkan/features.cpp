// Finds what a device can do, by the names that Vulkan's headers use, and turns it all on.

#include <array>
#include <deque>
#include <utility>

#include "execute/vulkan/context.h"
#include "execute/vulkan/names.h"
#include "execute/vulkan/vulkan_device.h"
#include "support/format.h"

namespace sheen::run {
namespace vulkan {
namespace {

constexpr uint32_t never = ~0U;

// A feature structure, an extension, or an extension with its structure.
struct FeatureGroup {
  const char* extension;
  uint32_t core_since;  // an extension is needed before this version; a structure without one exists from it on
  std::string_view structure;
  VkStructureType type;
  bool only_draws = false;
};

#define STRUCTURE(name, type) "VkPhysicalDevice" #name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type
constexpr uint32_t v12 = VK_API_VERSION_1_2;
constexpr uint32_t v13 = VK_API_VERSION_1_3;
constexpr uint32_t v14 = VK_API_VERSION_1_4;
// clang-format off
constexpr auto feature_groups = std::to_array<FeatureGroup>({
    {nullptr, v12, STRUCTURE(Vulkan11Features, VULKAN_1_1_FEATURES)},
    {nullptr, v12, STRUCTURE(Vulkan12Features, VULKAN_1_2_FEATURES)},
    {nullptr, v13, STRUCTURE(Vulkan13Features, VULKAN_1_3_FEATURES)},
    {nullptr, v14, STRUCTURE(Vulkan14Features, VULKAN_1_4_FEATURES)},
    {"VK_KHR_16bit_storage", v12, STRUCTURE(16BitStorageFeatures, 16BIT_STORAGE_FEATURES)},
    {"VK_KHR_8bit_storage", v12, STRUCTURE(8BitStorageFeatures, 8BIT_STORAGE_FEATURES)},
    {"VK_KHR_variable_pointers", v12, STRUCTURE(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES)},
    {"VK_KHR_shader_float16_int8", v12, STRUCTURE(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES)},
    {"VK_KHR_shader_atomic_int64", v12, STRUCTURE(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES)},
    {"VK_KHR_vulkan_memory_model", v12, STRUCTURE(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES)},
    {"VK_EXT_scalar_block_layout", v12, STRUCTURE(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES)},
    {"VK_EXT_descriptor_indexing", v12, STRUCTURE(DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES)},
    {"VK_KHR_buffer_device_address", v12, STRUCTURE(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES)},
    {"VK_KHR_shader_subgroup_extended_types", v12,
     STRUCTURE(ShaderSubgroupExtendedTypesFeatures, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES)},
    {"VK_KHR_sampler_mirror_clamp_to_edge", v12},
    {"VK_KHR_shader_float_controls", v12},
    {"VK_KHR_spirv_1_4", v12},
    {"VK_KHR_shader_non_semantic_info", v13},
    {"VK_KHR_maintenance4", v13, STRUCTURE(Maintenance4Features, MAINTENANCE_4_FEATURES)},
    {"VK_EXT_subgroup_size_control", v13, STRUCTURE(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES)},
    {"VK_KHR_shader_integer_dot_product", v13,
     STRUCTURE(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES)},
    {"VK_KHR_zero_initialize_workgroup_memory", v13,
     STRUCTURE(ZeroInitializeWorkgroupMemoryFeatures, ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES)},
    {"VK_KHR_shader_expect_assume", v14, STRUCTURE(ShaderExpectAssumeFeatures, SHADER_EXPECT_ASSUME_FEATURES)},
    {"VK_KHR_shader_float_controls2", v14, STRUCTURE(ShaderFloatControls2Features, SHADER_FLOAT_CONTROLS_2_FEATURES)},
    {"VK_KHR_shader_subgroup_rotate", v14, STRUCTURE(ShaderSubgroupRotateFeatures, SHADER_SUBGROUP_ROTATE_FEATURES)},
    {"VK_EXT_robustness2", never, STRUCTURE(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", never, STRUCTURE(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float2", never,
     STRUCTURE(ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", never,
     STRUCTURE(ShaderImageAtomicInt64FeaturesEXT, SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"VK_EXT_shader_long_vector", never, STRUCTURE(ShaderLongVectorFeaturesEXT, SHADER_LONG_VECTOR_FEATURES_EXT)},
    {"VK_EXT_shader_replicated_composites", never,
     STRUCTURE(ShaderReplicatedCompositesFeaturesEXT, SHADER_REPLICATED_COMPOSITES_FEATURES_EXT)},
    {"VK_EXT_shader_subgroup_ballot", never},
    {"VK_EXT_shader_subgroup_vote", never},
    {"VK_GOOGLE_decorate_string", never},
    {"VK_GOOGLE_hlsl_functionality1", never},
    {"VK_GOOGLE_user_type", never},
    {"VK_AMD_gcn_shader", never},
    {"VK_AMD_shader_ballot", never},
    {"VK_AMD_shader_trinary_minmax", never},
    {"VK_KHR_deferred_host_operations", never},
    {"VK_KHR_acceleration_structure", never,
     STRUCTURE(AccelerationStructureFeaturesKHR, ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_ray_query", never, STRUCTURE(RayQueryFeaturesKHR, RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_pipeline", never, STRUCTURE(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_maintenance1", never,
     STRUCTURE(RayTracingMaintenance1FeaturesKHR, RAY_TRACING_MAINTENANCE_1_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_position_fetch", never,
     STRUCTURE(RayTracingPositionFetchFeaturesKHR, RAY_TRACING_POSITION_FETCH_FEATURES_KHR)},
    {"VK_KHR_compute_shader_derivatives", never,
     STRUCTURE(ComputeShaderDerivativesFeaturesKHR, COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR)},
    {"VK_KHR_cooperative_matrix", never, STRUCTURE(CooperativeMatrixFeaturesKHR, COOPERATIVE_MATRIX_FEATURES_KHR)},
    {"VK_NV_cooperative_matrix2", never, STRUCTURE(CooperativeMatrix2FeaturesNV, COOPERATIVE_MATRIX_2_FEATURES_NV)},
    {"VK_KHR_shader_bfloat16", never, STRUCTURE(ShaderBfloat16FeaturesKHR, SHADER_BFLOAT16_FEATURES_KHR)},
    {"VK_EXT_shader_float8", never, STRUCTURE(ShaderFloat8FeaturesEXT, SHADER_FLOAT8_FEATURES_EXT)},
    {"VK_KHR_shader_fma", never, STRUCTURE(ShaderFmaFeaturesKHR, SHADER_FMA_FEATURES_KHR)},
    {"VK_KHR_shader_clock", never, STRUCTURE(ShaderClockFeaturesKHR, SHADER_CLOCK_FEATURES_KHR)},
    {"VK_KHR_shader_maximal_reconvergence", never,
     STRUCTURE(ShaderMaximalReconvergenceFeaturesKHR, SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR)},
    {"VK_KHR_shader_quad_control", never, STRUCTURE(ShaderQuadControlFeaturesKHR, SHADER_QUAD_CONTROL_FEATURES_KHR)},
    {"VK_KHR_shader_relaxed_extended_instruction", never,
     STRUCTURE(ShaderRelaxedExtendedInstructionFeaturesKHR, SHADER_RELAXED_EXTENDED_INSTRUCTION_FEATURES_KHR)},
    {"VK_KHR_shader_subgroup_uniform_control_flow", never,
     STRUCTURE(ShaderSubgroupUniformControlFlowFeaturesKHR, SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR)},
    {"VK_KHR_shader_untyped_pointers", never,
     STRUCTURE(ShaderUntypedPointersFeaturesKHR, SHADER_UNTYPED_POINTERS_FEATURES_KHR)},
    {"VK_KHR_workgroup_memory_explicit_layout", never,
     STRUCTURE(WorkgroupMemoryExplicitLayoutFeaturesKHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_EXT_mesh_shader", never, STRUCTURE(MeshShaderFeaturesEXT, MESH_SHADER_FEATURES_EXT), true},
    {"VK_KHR_fragment_shader_barycentric", never,
     STRUCTURE(FragmentShaderBarycentricFeaturesKHR, FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR), true},
});
// clang-format on
#undef STRUCTURE

// In the order of their bits.
constexpr std::string_view subgroup_operations = "basic vote arithmetic ballot shuffle shuffleRelative clustered quad ";
constexpr std::string_view subgroup_stages =
    "vertex tessellationControl tessellationEvaluation geometry fragment compute ";

// Every feature structure has this form, with fewer flags.
struct AnyFeatures {
  VkStructureType type;
  void* next = nullptr;
  std::array<VkBool32, 64> flags{};
};

void note_flags(Context& context, std::string_view structure, VkBool32* flags) {
  for (std::string_view names = flag_names(structure); !names.empty(); ++flags) {
    const std::string_view name = take_name(names);
    if (*flags) context.enabled.insert(*context.supported.emplace(name).first);
    // No shader needs these, and a device may forbid them beside robust access or without an extension.
    if (name.ends_with("UpdateAfterBind") || name == "primitiveFragmentShadingRateMeshShader") *flags = VK_FALSE;
  }
}

void note_bits(std::set<std::string, std::less<>>& notes, std::string_view prefix, std::string_view names,
               VkFlags bits) {
  for (; !names.empty(); bits >>= 1) {
    const std::string_view name = take_name(names);
    if (bits & 1) notes.insert(formatted("{}{}", prefix, name));
  }
}

}  // namespace

void read_properties(Context& context) {
  const auto has = [&](uint32_t version, const char* extension) {
    return context.properties.apiVersion >= version || context.supports(extension);
  };
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceFloatControlsProperties floats{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  context.subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
  context.rays.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
  if (has(v12, "VK_KHR_shader_float_controls")) floats.pNext = std::exchange(all.pNext, &floats);
  if (has(v13, "VK_EXT_subgroup_size_control")) context.subgroups.pNext = std::exchange(all.pNext, &context.subgroups);
  if (context.supports("VK_KHR_ray_tracing_pipeline")) context.rays.pNext = std::exchange(all.pNext, &context.rays);
  context.vk.GetPhysicalDeviceProperties2(context.physical, &all);

  for (uint32_t minor = 0; minor <= VK_API_VERSION_MINOR(context.properties.apiVersion); ++minor)
    context.enabled.insert(formatted("VK_VERSION_1_{}", minor));
  context.subgroup_size = subgroups.subgroupSize;
  if (context.subgroups.minSubgroupSize == 0) {
    context.subgroups.minSubgroupSize = context.subgroups.maxSubgroupSize = subgroups.subgroupSize;
  }
  note_flags(context, "VkPhysicalDeviceFloatControlsProperties", &floats.shaderSignedZeroInfNanPreserveFloat16);
  note_bits(context.enabled, "", subgroup_bit_names, subgroups.supportedOperations);
  note_bits(context.supported, "SubgroupSupportedOperations.", subgroup_operations, subgroups.supportedOperations);
  note_bits(context.supported, "SubgroupSupportedStages.", subgroup_stages, subgroups.supportedStages);
}

VkResult create_device(Context& context, bool draws) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::deque<std::pair<std::string_view, AnyFeatures>> structures;
  std::vector<const char*> extensions;
  for (const FeatureGroup& group : feature_groups) {
    if (group.only_draws && !draws) continue;
    const bool is_core = context.properties.apiVersion >= group.core_since;
    if (group.extension ? is_core || !context.supports(group.extension) : !is_core) continue;
    if (group.extension) extensions.push_back(group.extension);
    if (group.structure.empty()) continue;
    features.pNext = &structures.emplace_back(group.structure, AnyFeatures{group.type, features.pNext}).second;
  }
  context.enabled.insert(extensions.begin(), extensions.end());
  context.vk.GetPhysicalDeviceFeatures2(context.physical, &features);
  note_flags(context, "VkPhysicalDeviceFeatures", &features.features.robustBufferAccess);
  for (auto& [name, structure] : structures) note_flags(context, name, structure.flags.data());

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = context.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  return context.vk.CreateDevice(context.physical, &info, nullptr, &context.device);
}

}  // namespace vulkan

bool is_vulkan_feature(std::string_view name) {
  using namespace vulkan;
  if (take_prefix(name, "SubgroupSupportedOperations.")) return index_of_name(subgroup_operations, name).has_value();
  if (take_prefix(name, "SubgroupSupportedStages.")) return index_of_name(subgroup_stages, name).has_value();
  return !name.starts_with("Vk") && index_of_name(all_flag_names, name).has_value();
}

}  // namespace sheen::run
