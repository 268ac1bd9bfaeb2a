// Compiles shaders for one layout of their descriptors.
#pragma once

#include "execute/device/ray_tracing.h"
#include "execute/vulkan/resources.h"

namespace sheen::run::vulkan {

inline constexpr VkShaderStageFlags ray_stages = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR |
                                                 VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR |
                                                 VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR;

VkPipeline make_compute_pipeline(const Context& context, const ComputeShader& shader, VkPipelineLayout layout,
                                 Cleanups& owner);
VkPipeline make_ray_pipeline(const Context& context, const RayPipeline& source, VkPipelineLayout layout,
                             Cleanups& owner);

using TableRegions = std::array<VkStridedDeviceAddressRegionKHR, ShaderTables::RegionCount>;
TableRegions upload_tables(const Context& context, VkPipeline pipeline, const ShaderTables& tables,
                           Resources& resources);

}  // namespace sheen::run::vulkan
