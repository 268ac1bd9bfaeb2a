// An open Vulkan device, and the owner of the objects made on it.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace sheen::run::vulkan {

// clang-format off
#define SHEEN_VULKAN_FUNCTIONS(F) \
  F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(AllocateMemory) F(BeginCommandBuffer) F(BindBufferMemory) \
  F(BindImageMemory) F(CmdBindDescriptorSets) F(CmdBindPipeline) F(CmdCopyBuffer) F(CmdCopyBufferToImage) \
  F(CmdCopyImageToBuffer) F(CmdDispatch) F(CmdPipelineBarrier) F(CmdPushConstants) F(CreateBuffer) F(CreateBufferView) \
  F(CreateCommandPool) F(CreateComputePipelines) F(CreateDescriptorPool) F(CreateDescriptorSetLayout) F(CreateDevice) \
  F(CreateImage) F(CreateImageView) F(CreatePipelineLayout) F(CreateSampler) F(CreateShaderModule) F(DestroyBuffer) \
  F(DestroyBufferView) F(DestroyCommandPool) F(DestroyDescriptorPool) F(DestroyDescriptorSetLayout) F(DestroyDevice) \
  F(DestroyImage) F(DestroyImageView) F(DestroyInstance) F(DestroyPipeline) F(DestroyPipelineLayout) F(DestroySampler) \
  F(DestroyShaderModule) F(EndCommandBuffer) F(EnumerateDeviceExtensionProperties) F(EnumeratePhysicalDevices) \
  F(FreeMemory) F(GetBufferDeviceAddress) F(GetBufferMemoryRequirements) F(GetDeviceQueue) \
  F(GetImageMemoryRequirements) F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceFormatProperties) \
  F(GetPhysicalDeviceImageFormatProperties) F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceProperties) \
  F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceQueueFamilyProperties) F(MapMemory) F(QueueSubmit) \
  F(QueueWaitIdle) F(UpdateDescriptorSets) \
  F(CmdBuildAccelerationStructuresKHR) F(CmdTraceRaysKHR) F(CreateAccelerationStructureKHR) \
  F(CreateRayTracingPipelinesKHR) F(DestroyAccelerationStructureKHR) F(GetAccelerationStructureBuildSizesKHR) \
  F(GetAccelerationStructureDeviceAddressKHR) F(GetRayTracingShaderGroupHandlesKHR) \
  F(GetPhysicalDeviceCooperativeMatrixPropertiesKHR) \
  F(GetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV)
// clang-format on

struct Functions {
#define SHEEN_DECLARE(name) PFN_vk##name name = nullptr;
  SHEEN_VULKAN_FUNCTIONS(SHEEN_DECLARE)
#undef SHEEN_DECLARE
};

// Throws a CompileError unless `result` is a success. `action` follows "Vulkan cannot".
void check(VkResult result, const char* action);

// For the functions that give a count first, and then that many things.
template <class Thing, class List>
std::vector<Thing> list_of(List list, const Thing& blank = {}) {
  uint32_t count = 0;
  list(&count, nullptr);
  std::vector<Thing> things(count, blank);
  list(&count, things.data());
  things.resize(count);
  return things;
}

// Calls its cleanups, from the last to the first, when it is destroyed.
class Cleanups {
 public:
  Cleanups() = default;
  Cleanups(const Cleanups&) = delete;
  Cleanups& operator=(const Cleanups&) = delete;
  ~Cleanups() {
    for (; !pending_.empty(); pending_.pop_back()) pending_.back()();
  }

  void add(std::function<void()> cleanup) { pending_.push_back(std::move(cleanup)); }

 private:
  std::vector<std::function<void()>> pending_;
};

struct Context {
  // One that `draws` also turns on the extensions that only graphics pipelines use.
  explicit Context(bool draws = false);

  bool supports(std::string_view name) const { return supported.contains(name); }
  bool enables(std::string_view name) const { return enabled.contains(name); }
  // Records commands, runs them, and returns the seconds that running took. The host then sees all that they wrote.
  double execute(const std::function<void(VkCommandBuffer)>& record) const;
  void wait_for_writes(VkCommandBuffer commands) const;

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info, const char* action,
              Cleanups& owner) const {
    Handle handle{};
    check(create(device, &info, nullptr, &handle), action);
    owner.add([this, destroy, handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  PFN_vkGetInstanceProcAddr find_function = nullptr;
  Functions vk;
  VkInstance instance{};
  VkPhysicalDevice physical{};
  VkDevice device{};
  VkQueue queue{};
  uint32_t queue_family = 0;
  VkPhysicalDeviceProperties properties{};
  uint32_t subgroup_size = 0;  // unless a pipeline asks for another
  VkPhysicalDeviceSubgroupSizeControlProperties subgroups{};
  VkPhysicalDeviceRayTracingPipelinePropertiesKHR rays{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::set<std::string, std::less<>> supported;  // as Device::supports names them
  std::set<std::string, std::less<>> enabled;    // what a module may use, as spirv_enables names it
  Cleanups cleanups;
};

// Both add to `context.supported`, which must list the device's extensions already, and to `context.enabled`.
void read_properties(Context& context);
// With every feature that the device has and compute and ray-tracing shaders can use.
VkResult create_device(Context& context, bool draws);

}  // namespace sheen::run::vulkan
