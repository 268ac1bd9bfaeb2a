#include "execute/interpreter/cpu_device.h"

#include <bit>

#include "execute/device/module_words.h"
#include "execute/device/reflection.h"
#include "execute/interpreter/execute.h"
#include "execute/interpreter/ray_ops.h"
#include "ir/entry_points.h"

namespace sheen::run {
namespace {

// Each name stands between spaces.
constexpr std::string_view cpu_features =
    " robustBufferAccess robustBufferAccess2 robustImageAccess robustImageAccess2 imageCubeArray"
    " shaderFloat16 shaderFloat64 shaderInt8 shaderInt16 shaderInt64 shaderIntegerDotProduct longVector"
    " storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"
    " storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16"
    " variablePointers variablePointersStorageBuffer bufferDeviceAddress scalarBlockLayout uniformBufferStandardLayout"
    " shaderImageGatherExtended shaderStorageImageExtendedFormats shaderStorageImageMultisample shaderResourceMinLod"
    " shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat samplerMirrorClampToEdge"
    " shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing"
    " shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing"
    " shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing"
    " shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing"
    " shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing"
    " shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing"
    " descriptorIndexing descriptorBindingPartiallyBound runtimeDescriptorArray"
    " shaderBufferInt64Atomics shaderSharedInt64Atomics shaderImageInt64Atomics"
    " shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat32AtomicMinMax"
    " shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd shaderSharedFloat32AtomicMinMax"
    " shaderImageFloat32Atomics shaderImageFloat32AtomicAdd shaderImageFloat32AtomicMinMax"
    " shaderBufferFloat64Atomics shaderBufferFloat64AtomicAdd shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd"
    " vulkanMemoryModel vulkanMemoryModelDeviceScope vulkanMemoryModelAvailabilityVisibilityChains maintenance4"
    " shaderZeroInitializeWorkgroupMemory workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout"
    " workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"
    " shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64"
    " shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 shaderSignedZeroInfNanPreserveFloat64"
    " shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64 shaderFloatControls2"
    " subgroupSizeControl computeFullSubgroups shaderSubgroupExtendedTypes subgroupBroadcastDynamicId"
    " shaderSubgroupUniformControlFlow shaderMaximalReconvergence shaderSubgroupRotate shaderSubgroupRotateClustered"
    " shaderExpectAssume shaderReplicatedComposites shaderRelaxedExtendedInstruction"
    " SubgroupSupportedStages.compute SubgroupSupportedOperations.basic SubgroupSupportedOperations.vote"
    " SubgroupSupportedOperations.arithmetic SubgroupSupportedOperations.ballot SubgroupSupportedOperations.shuffle"
    " SubgroupSupportedOperations.shuffleRelative SubgroupSupportedOperations.clustered"
    " SubgroupSupportedOperations.quad"
    " VK_KHR_get_physical_device_properties2 VK_KHR_storage_buffer_storage_class VK_KHR_variable_pointers"
    " VK_KHR_8bit_storage VK_KHR_16bit_storage VK_KHR_shader_float16_int8 VK_KHR_spirv_1_4 VK_KHR_maintenance4"
    " VK_KHR_shader_float_controls VK_KHR_shader_float_controls2 VK_KHR_shader_non_semantic_info"
    " VK_KHR_relaxed_block_layout VK_KHR_uniform_buffer_standard_layout VK_EXT_scalar_block_layout"
    " VK_KHR_buffer_device_address VK_KHR_vulkan_memory_model VK_KHR_shader_atomic_int64 VK_EXT_shader_atomic_float"
    " VK_EXT_shader_image_atomic_int64 VK_KHR_shader_integer_dot_product VK_KHR_shader_expect_assume"
    " VK_KHR_zero_initialize_workgroup_memory VK_KHR_workgroup_memory_explicit_layout VK_EXT_descriptor_indexing"
    " VK_EXT_subgroup_size_control VK_KHR_shader_subgroup_extended_types VK_KHR_shader_subgroup_uniform_control_flow"
    " VK_KHR_shader_maximal_reconvergence VK_KHR_shader_subgroup_rotate VK_EXT_shader_subgroup_ballot"
    " VK_EXT_shader_subgroup_vote VK_EXT_robustness2 VK_EXT_image_robustness VK_KHR_sampler_mirror_clamp_to_edge"
    " VK_EXT_shader_replicated_composites VK_KHR_shader_relaxed_extended_instruction VK_EXT_shader_long_vector"
    " accelerationStructure rayQuery rayTracingPipeline rayTraversalPrimitiveCulling rayTracingPositionFetch"
    " rayTracingMaintenance1 VK_KHR_acceleration_structure VK_KHR_ray_query VK_KHR_ray_tracing_pipeline"
    " VK_KHR_ray_tracing_position_fetch VK_KHR_ray_tracing_maintenance1 VK_KHR_pipeline_library"
    " VK_KHR_deferred_host_operations"
    " VK_GOOGLE_hlsl_functionality1 VK_GOOGLE_decorate_string VK_GOOGLE_user_type ";

// The evaluator rounds to the nearest and keeps denormals.
void require_default_float_modes(const Shader& shader, Id function) {
  for (const Id id : shader.execution_modes) {
    if (shader[id].operand(0) != function) continue;
    const auto mode = execution_mode_of(shader[id]);
    if (mode == spv::ExecutionMode::RoundingModeRTZ || mode == spv::ExecutionMode::DenormFlushToZero)
      fail<Unsupported>("the cpu device neither rounds towards zero nor flushes denormals");
  }
}

class CpuPipeline final : public ComputePipeline {
 public:
  CpuPipeline(const ComputeShader& source, const cpu::Options& options)
      : shader_(read_module(source.words)),
        program_(cpu::decode(shader_, cpu::find_entry_point(shader_, source), source.constants, options)) {}

  Outcome dispatch(const Dispatch& work) override { return cpu::execute(program_, work); }

 private:
  Shader shader_;
  cpu::Program program_;
};

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const CpuOptions& options) : options_(options) { require_subgroup_size(options.subgroup_size); }

  std::string name() const override { return "cpu"; }
  bool supports(std::string_view feature) const override {
    return cpu_features.find(formatted(" {} ", feature)) != std::string_view::npos;
  }
  SubgroupSizes subgroup_sizes() const override { return {4, cpu::largest_subgroup}; }
  Limits limits() const override { return {}; }
  bool filters(const TexelFormat& /*texels*/) const override { return true; }
  bool prints() const override { return true; }

  std::unique_ptr<ComputePipeline> load(const ComputeShader& shader) override {
    return std::make_unique<CpuPipeline>(shader, options_for(shader));
  }
  std::unique_ptr<ComputePipeline> load_rays(const RayPipeline& pipeline) override {
    return cpu::load_ray_pipeline(pipeline, options_for(pipeline.shaders.front().code));
  }

 private:
  cpu::Options options_for(const ComputeShader& shader) const {
    const uint32_t subgroup_size = shader.subgroup_size != 0 ? shader.subgroup_size : options_.subgroup_size;
    require_subgroup_size(subgroup_size);
    return {.checks = options_.checks ? cpu::Checks::Report : cpu::Checks::Off,
            .robust_buffer_access = shader.robust_buffer_access,
            .traces_rays = true,
            .subgroup_size = subgroup_size,
            .step_limit = options_.step_limit != 0 ? options_.step_limit : ~uint64_t{0},
            .threads = options_.threads};
  }

  static void require_subgroup_size(uint32_t size) {
    if (!std::has_single_bit(size) || size > cpu::largest_subgroup)
      fail("the cpu device's subgroup size is a power of two up to {}, not {}", cpu::largest_subgroup, size);
  }

  CpuOptions options_;
};

}  // namespace

Id cpu::find_entry_point(const Shader& shader, const ComputeShader& source) {
  const Id entry_point = requested_entry_point(shader, source);
  require_default_float_modes(shader, shader[entry_point].operand(0));
  return entry_point;
}

std::unique_ptr<Device> make_cpu_device(const CpuOptions& options) { return std::make_unique<CpuDevice>(options); }

}  // namespace sheen::run
