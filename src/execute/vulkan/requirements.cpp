#include "execute/vulkan/requirements.h"

#include "execute/device/module_words.h"
#include "execute/device/rules.h"
#include "execute/vulkan/names.h"
#include "ir/entry_points.h"
#include "ir/grammar.h"
#include "ir/preamble.h"
#include "ir/strings.h"
#include "ir/target_env.h"
#include "spirv/writer.h"

namespace sheen::run::vulkan {
namespace {

void require(const Context& context, std::string_view feature) {
  if (!context.enables(feature)) fail<Unsupported>("the device lacks {}", feature);
}

void require_declared(const Context& context, std::string_view kind, std::string_view name) {
  const std::string_view ways = ways_to_enable(name);
  if (ways.empty()) fail<Unsupported>("Vulkan does not allow the {} {}", kind, name);
  std::string_view way;
  for (std::string_view rest = ways; !rest.empty();) {
    way = take_name(rest);
    if (context.enables(way)) return;
  }
  if (context.supports(way)) fail<Unsupported>("Sheen does not turn on {}, which the {} {} needs", way, kind, name);
  fail<Unsupported>("the device lacks {}, which the {} {} needs", way, kind, name);
}

std::string_view name_in(OperandKind kind, uint32_t value) { return enumerant_name(*find_enumerant(kind, value)); }

void require_declarations(const Context& context, const Shader& shader) {
  const TargetEnv& env = oldest_vulkan_for(shader.version);
  if (env.vulkan_minor > VK_API_VERSION_MINOR(context.properties.apiVersion))
    fail<Unsupported>("the device lacks Vulkan 1.{}, which the module's version needs", env.vulkan_minor);
  for (const Id id : shader.preamble) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Extension) require_declared(context, "extension", string_in(inst.literals()));
    if (inst.op == Op::Capability)
      require_declared(context, "capability", name_in(OperandKind::Capability, inst.literal(0)));
  }
  // glslang imports AMD's instructions without declaring their extension.
  for (const Id id : shader.globals) {
    const std::string_view name = shader.op(id) == Op::ExtInstImport ? string_in(shader[id].literals()) : "";
    if (name.starts_with("SPV_")) require_declared(context, "extension", name);
  }
  // Their capabilities stand for any width, and the device may have only some.
  for (const Id id : shader.execution_modes) {
    const auto mode = execution_mode_of(shader[id]);
    if (mode < spv::ExecutionMode::DenormPreserve || mode > spv::ExecutionMode::RoundingModeRTZ) continue;
    require(context, formatted("shader{}Float{}", name_in(OperandKind::ExecutionMode, shader[id].literal(0)),
                               shader[id].literal(1)));
  }
}

// Maximal reconvergence promises all that subgroup-uniform control flow does, and some devices have only the former.
bool strengthen_reconvergence(const Context& context, Shader& shader) {
  if (context.enables("shaderSubgroupUniformControlFlow") || !context.enables("shaderMaximalReconvergence"))
    return false;
  bool changed = false;
  for (const Id id : shader.preamble) {
    if (extension_name(shader[id]) != "SPV_KHR_subgroup_uniform_control_flow") continue;
    shader.set_literals(id, string_words("SPV_KHR_maximal_reconvergence"));
    changed = true;
  }
  constexpr auto weak = static_cast<uint32_t>(spv::ExecutionMode::SubgroupUniformControlFlowKHR);
  constexpr auto strong = static_cast<uint32_t>(spv::ExecutionMode::MaximallyReconvergesKHR);
  const auto is_strong = [&](Id function) {
    return std::ranges::any_of(shader.execution_modes, [&](Id id) {
      return shader[id].operand(0) == function && shader[id].literal(0) == strong;
    });
  };
  for (const Id id : shader.execution_modes) {
    if (shader[id].literal(0) == weak && !is_strong(shader[id].operand(0))) shader.set_literals(id, {strong});
  }
  std::erase_if(shader.execution_modes, [&](Id id) { return shader[id].literal(0) == weak; });
  return changed;
}

void check_workgroup(const Context& context, const ComputeShader& shader, const Reflection& reflection) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  const std::array<uint32_t, 3> size = reflection.workgroup_size();
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] == 0) fail("the workgroup's size is 0");
    require_at_most(size[axis], limits.maxComputeWorkGroupSize[axis],
                    formatted("invocations in a workgroup's {}", "xyz"[axis]));
  }
  const uint64_t invocations = uint64_t{size[0]} * size[1] * size[2];
  require_at_most(invocations, limits.maxComputeWorkGroupInvocations, "invocations in a workgroup");
  require_at_most(reflection.shared_bytes(), limits.maxComputeSharedMemorySize, "bytes of shared memory");

  if (shader.subgroup_size != 0 || shader.varying_subgroup_size) require(context, "subgroupSizeControl");
  if (shader.subgroup_size != 0) {
    if (!(context.subgroups.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
      fail<Unsupported>("the device chooses the size of subgroups itself");
    require_at_most((invocations + shader.subgroup_size - 1) / shader.subgroup_size,
                    context.subgroups.maxComputeWorkgroupSubgroups, "subgroups in a workgroup");
  }
  if (!shader.full_subgroups) return;
  require(context, "computeFullSubgroups");
  const uint32_t unstated = shader.varying_subgroup_size ? context.subgroups.maxSubgroupSize : context.subgroup_size;
  const uint32_t lanes = shader.subgroup_size != 0 ? shader.subgroup_size : unstated;
  if (size[0] % lanes != 0)
    fail<Unsupported>("full subgroups need the workgroup's width, {}, to be a multiple of {}", size[0], lanes);
}

void check_descriptor_counts(const VkPhysicalDeviceLimits& limits, const std::vector<Binding>& bindings) {
  using enum DescriptorKind;
  const auto check_count = [&](std::initializer_list<DescriptorKind> kinds, uint32_t most, std::string_view things) {
    size_t count = 0;
    for (const Binding& binding : bindings) count += std::ranges::count(kinds, binding.kind) * binding.elements.size();
    require_at_most(count, most, things);
  };
  check_count({Sampler, CombinedImageSampler}, limits.maxPerStageDescriptorSamplers, "samplers");
  check_count({CombinedImageSampler, SampledImage, UniformTexelBuffer}, limits.maxPerStageDescriptorSampledImages,
              "sampled images");
  check_count({StorageImage, StorageTexelBuffer}, limits.maxPerStageDescriptorStorageImages, "storage images");
  check_count({UniformBuffer, UniformBufferDynamic}, limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
  check_count({StorageBuffer, StorageBufferDynamic}, limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
  check_count({UniformBufferDynamic}, limits.maxDescriptorSetUniformBuffersDynamic, "dynamic uniform buffers");
  check_count({StorageBufferDynamic}, limits.maxDescriptorSetStorageBuffersDynamic, "dynamic storage buffers");
  // A fused pipeline adds a set to those that check_rules saw.
  for (const Binding& binding : bindings)
    require_at_most(uint64_t{binding.set} + 1, limits.maxBoundDescriptorSets, "descriptor sets");
}

}  // namespace

ComputeShader fit_to_device(const Context& context, ComputeShader shader) {
  Reflection reflection(shader, true);
  const bool changed = strengthen_reconvergence(context, reflection.shader);
  require_declarations(context, reflection.shader);
  if (shader.execution_model == static_cast<uint32_t>(spv::ExecutionModel::GLCompute)) {
    check_workgroup(context, shader, reflection);
    require_matrix_shapes(context, reflection);
  }
  if (changed || holds_text(shader.words)) shader.words = write_spirv(reflection.shader);
  return shader;
}

Sampler fit_to_device(const Context& context, Sampler sampler) {
  if (std::ranges::count(sampler.address, AddressMode::MirrorClampToEdge) > 0 &&
      !context.enables("VK_KHR_sampler_mirror_clamp_to_edge"))
    require(context, "samplerMirrorClampToEdge");
  if (sampler.normalized) return sampler;
  sampler.between_levels = Filter::Nearest;
  sampler.min_lod = sampler.max_lod = 0;
  return sampler;
}

void check_limits(const Context& context, const Dispatch& work, bool traces_rays) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  for (size_t axis = 0; axis < work.groups.size(); ++axis) {
    const uint64_t each = traces_rays ? limits.maxComputeWorkGroupSize[axis] : 1;
    require_at_most((work.groups[axis] + each - 1) / each, limits.maxComputeWorkGroupCount[axis],
                    formatted("workgroups in {}", "xyz"[axis]));
  }
  if (traces_rays) {
    const uint64_t layer = std::min<uint64_t>(uint64_t{work.groups[0]} * work.groups[1], UINT32_MAX);
    require_at_most(layer * work.groups[2], context.rays.maxRayDispatchInvocationCount, "rays in a launch");
  }
  check_descriptor_counts(limits, work.bindings);
}

}  // namespace sheen::run::vulkan
