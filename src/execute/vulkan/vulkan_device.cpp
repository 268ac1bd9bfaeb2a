#include "execute/vulkan/vulkan_device.h"

#include <variant>

#include "execute/vulkan/layout.h"
#include "execute/vulkan/pipelines.h"
#include "execute/vulkan/requirements.h"

namespace sheen::run {
namespace vulkan {
namespace {

// Vulkan compiles a shader for one layout of its descriptors.
struct Compiled {
  Compiled(const Context& context, std::vector<Layout::Slot> slots, VkShaderStageFlags stages)
      : layout(context, std::move(slots), stages) {}

  Layout layout;
  VkPipeline pipeline{};
  Cleanups owner;
};

class Pipeline : public ComputePipeline {
 public:
  Pipeline(const Context& context, std::variant<ComputeShader, RayPipeline> source, uint32_t repeats = 1)
      : context_(context), vk_(context.vk), source_(std::move(source)), repeats_(repeats) {}

  Outcome dispatch(const Dispatch& work) override {
    check_limits(context_, work, rays() != nullptr);
    // Dynamic offsets are given in this order.
    std::map<std::pair<uint32_t, uint32_t>, const Binding*> bindings;
    for (const Binding& binding : work.bindings) bindings[{binding.set, binding.binding}] = &binding;
    std::vector<Layout::Slot> slots;
    for (const auto& [place, binding] : bindings) {
      slots.push_back({binding->set, binding->binding, descriptor_type(binding->kind),
                       static_cast<uint32_t>(binding->elements.size())});
    }
    if (!compiled_ || compiled_->layout.slots() != slots) compiled_ = compile(std::move(slots));

    Resources resources(context_, work);
    Cleanups owner;
    const std::vector<VkDescriptorSet> sets = compiled_->layout.allocate_sets(owner);
    std::vector<uint32_t> offsets;
    for (const auto& [place, binding] : bindings) {
      resources.write_descriptors(*binding, sets[binding->set]);
      if (!is_dynamic(binding->kind)) continue;
      for (const Descriptor& descriptor : binding->elements) offsets.push_back(descriptor.dynamic_offset);
    }

    resources.upload();
    const auto bind_point = rays() ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR : VK_PIPELINE_BIND_POINT_COMPUTE;
    const TableRegions tables =
        rays() ? upload_tables(context_, compiled_->pipeline, *work.tables, resources) : TableRegions{};
    const double seconds = context_.execute([&](VkCommandBuffer commands) {
      vk_.CmdBindPipeline(commands, bind_point, compiled_->pipeline);
      compiled_->layout.bind(commands, bind_point, sets, offsets, resources.push_constants());
      const auto [x, y, z] = work.groups;
      if (rays()) return vk_.CmdTraceRaysKHR(commands, &tables[0], &tables[1], &tables[2], &tables[3], x, y, z);
      for (uint32_t repeat = 0; repeat < repeats_; ++repeat) {
        if (repeat > 0) context_.wait_for_writes(commands);
        vk_.CmdDispatch(commands, x, y, z);
      }
    });
    resources.download();
    return {.seconds = seconds / repeats_};
  }

 private:
  const RayPipeline* rays() const { return std::get_if<RayPipeline>(&source_); }
  VkShaderStageFlags stages() const { return rays() ? ray_stages : VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT}; }

  std::unique_ptr<Compiled> compile(std::vector<Layout::Slot> slots) const {
    auto result = std::make_unique<Compiled>(context_, std::move(slots), stages());
    result->pipeline = rays() ? make_ray_pipeline(context_, *rays(), result->layout.handle(), result->owner)
                              : make_compute_pipeline(context_, std::get<ComputeShader>(source_),
                                                      result->layout.handle(), result->owner);
    return result;
  }

  const Context& context_;
  const Functions& vk_;
  std::variant<ComputeShader, RayPipeline> source_;
  uint32_t repeats_;
  std::unique_ptr<Compiled> compiled_;
};

class VulkanDevice : public Device {
 public:
  explicit VulkanDevice(uint32_t repeats) : repeats_(repeats) {}

  std::string name() const override { return context_.properties.deviceName; }
  bool supports(std::string_view feature) const override { return context_.supports(feature); }
  SubgroupSizes subgroup_sizes() const override {
    return {context_.subgroups.minSubgroupSize, context_.subgroups.maxSubgroupSize};
  }
  Limits limits() const override {
    const VkPhysicalDeviceLimits& own = context_.properties.limits;
    return {.push_constant_bytes = own.maxPushConstantsSize,
            .descriptor_sets = own.maxBoundDescriptorSets,
            .uniform_buffers = {own.minUniformBufferOffsetAlignment, own.maxUniformBufferRange},
            .storage_buffers = {own.minStorageBufferOffsetAlignment, own.maxStorageBufferRange},
            .texel_buffers = {own.minTexelBufferOffsetAlignment, own.maxTexelBufferElements},
            .texel_offsets = {own.minTexelOffset, own.maxTexelOffset},
            .gather_offsets = {own.minTexelGatherOffset, own.maxTexelGatherOffset}};
  }
  bool filters(const TexelFormat& texels) const override {
    return format_properties(context_, texels).optimalTilingFeatures &
           VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  }

  std::unique_ptr<ComputePipeline> load(const ComputeShader& shader) override {
    return std::make_unique<Pipeline>(context_, fit_to_device(context_, shader), repeats_);
  }

  std::unique_ptr<ComputePipeline> load_rays(const RayPipeline& pipeline) override {
    if (!supports("rayTracingPipeline")) fail<Unsupported>("the device lacks rayTracingPipeline");
    if (!pipeline.shaders.front().frame.empty()) fail<Unsupported>("only the cpu device runs split shaders");
    RayPipeline written = pipeline;
    for (RayShader& shader : written.shaders) shader.code = fit_to_device(context_, std::move(shader.code));
    return std::make_unique<Pipeline>(context_, std::move(written));
  }

 private:
  Context context_;
  uint32_t repeats_;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Device> make_vulkan_device(uint32_t repeats) { return std::make_unique<vulkan::VulkanDevice>(repeats); }

}  // namespace sheen::run
