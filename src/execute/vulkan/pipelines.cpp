#include "execute/vulkan/pipelines.h"

#include <deque>

namespace sheen::run::vulkan {
namespace {

// What Vulkan is told about one shader. It points into itself.
struct StageInfo {
  StageInfo(const Context& context, const ComputeShader& shader, VkShaderStageFlagBits stage, Cleanups& owner) {
    for (const SpecConstant& constant : shader.constants) {
      entries.push_back({constant.id, static_cast<uint32_t>(values.size() * sizeof(uint64_t)), constant.size});
      values.push_back(constant.bits);
    }
    specialisation = {static_cast<uint32_t>(entries.size()), entries.data(), values.size() * sizeof(uint64_t),
                      values.data()};
    info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = context.make(context.vk.CreateShaderModule, context.vk.DestroyShaderModule,
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = shader.words.size() * sizeof(uint32_t),
                                    .pCode = shader.words.data()},
                                   "load the shader", owner),
            .pName = shader.entry_point.c_str(),
            .pSpecializationInfo = &specialisation};
  }
  StageInfo(const StageInfo&) = delete;

  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;
  VkSpecializationInfo specialisation;
  VkPipelineShaderStageCreateInfo info;
};

VkPipeline keep(const Context& context, VkPipeline pipeline, Cleanups& owner) {
  owner.add([&context, pipeline] { context.vk.DestroyPipeline(context.device, pipeline, nullptr); });
  return pipeline;
}

VkRayTracingShaderGroupCreateInfoKHR group_info(const RayGroup& group) {
  const auto index = [&](RayStage stage) { return group[stage].value_or(VK_SHADER_UNUSED_KHR); };
  const uint32_t general = std::min({index(RayGeneration), index(Miss), index(Callable)});
  const auto hit_type = group[Intersection] ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                            : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
  return {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
          .type = general != VK_SHADER_UNUSED_KHR ? VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR : hit_type,
          .generalShader = general,
          .closestHitShader = index(ClosestHit),
          .anyHitShader = index(AnyHit),
          .intersectionShader = index(Intersection)};
}

}  // namespace

VkPipeline make_compute_pipeline(const Context& context, const ComputeShader& shader, VkPipelineLayout layout,
                                 Cleanups& owner) {
  StageInfo stage(context, shader, VK_SHADER_STAGE_COMPUTE_BIT, owner);
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required_size{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, shader.subgroup_size};
  if (shader.subgroup_size != 0) stage.info.pNext = &required_size;
  if (shader.full_subgroups) stage.info.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  if (shader.varying_subgroup_size && shader.subgroup_size == 0)
    stage.info.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info, .layout = layout};
  VkPipeline pipeline{};
  check(context.vk.CreateComputePipelines(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile the shader");
  return keep(context, pipeline, owner);
}

VkPipeline make_ray_pipeline(const Context& context, const RayPipeline& source, VkPipelineLayout layout,
                             Cleanups& owner) {
  if (const uint32_t deepest = context.rays.maxRayRecursionDepth; source.recursion_depth > deepest)
    fail<Unsupported>("the device's rays nest at most {} deep", deepest);
  constexpr std::array<VkShaderStageFlagBits, RayStageCount> stage_bits{
      VK_SHADER_STAGE_RAYGEN_BIT_KHR,      VK_SHADER_STAGE_INTERSECTION_BIT_KHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
      VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,         VK_SHADER_STAGE_CALLABLE_BIT_KHR};
  std::deque<StageInfo> kept;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const RayShader& shader : source.shaders) {
    const VkShaderStageFlagBits stage = stage_bits.at(shader.code.execution_model - execution_model(RayGeneration));
    stages.push_back(kept.emplace_back(context, shader.code, stage, owner).info);
  }
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (const RayGroup& group : source.groups) groups.push_back(group_info(group));
  const VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                               .stageCount = static_cast<uint32_t>(stages.size()),
                                               .pStages = stages.data(),
                                               .groupCount = static_cast<uint32_t>(groups.size()),
                                               .pGroups = groups.data(),
                                               .maxPipelineRayRecursionDepth = source.recursion_depth,
                                               .layout = layout};
  VkPipeline pipeline{};
  check(context.vk.CreateRayTracingPipelinesKHR(context.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr,
                                                &pipeline),
        "compile the pipeline");
  return keep(context, pipeline, owner);
}

TableRegions upload_tables(const Context& context, VkPipeline pipeline, const ShaderTables& tables,
                           Resources& resources) {
  const VkPhysicalDeviceRayTracingPipelinePropertiesKHR& limits = context.rays;
  const uint32_t alignment = std::max(limits.shaderGroupBaseAlignment, limits.shaderGroupHandleAlignment);
  const uint32_t handle_size = limits.shaderGroupHandleSize;
  const PackedTables packed(tables, handle_size, handle_size, alignment, [&](uint32_t group) {
    Memory handle(handle_size, 0);
    check(
        context.vk.GetRayTracingShaderGroupHandlesKHR(context.device, pipeline, group, 1, handle.size(), handle.data()),
        "find a group's handle");
    return handle;
  });
  const VkDeviceAddress start = resources.add_input(packed.bytes, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
  TableRegions regions{};
  for (size_t index = 0; index < regions.size(); ++index) {
    const auto [offset, stride, size] = packed.regions[index];
    if (stride > limits.maxShaderGroupStride)
      fail<Unsupported>("the device's shader records have at most {} bytes", limits.maxShaderGroupStride);
    regions[index] = {start + offset, stride, index == ShaderTables::RayGenerations ? stride : size};
    // A driver would crash on a missing table. With the header's zeros, every index finds a null group.
    if (size == 0) regions[index] = {start, 0, handle_size};
  }
  return regions;
}

}  // namespace sheen::run::vulkan
