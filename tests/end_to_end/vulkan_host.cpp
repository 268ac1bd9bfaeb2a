#include "end_to_end/vulkan_host.h"

#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <span>
#include <stdexcept>

namespace sheen::test {
namespace {

constexpr uint32_t push_constant_bytes = 256;

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result) + " in " + action);
}

// One for the process, with every core feature that the driver has.
struct Device {
  Device() {
    setenv("VK_DRIVER_FILES", SHEEN_VULKAN_DRIVER, 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    check(vkCreateInstance(&instance_info, nullptr, &instance), "loading " SHEEN_VULKAN_DRIVER);
    uint32_t count = 1;
    VkPhysicalDevice physical{};
    check(vkEnumeratePhysicalDevices(instance, &count, &physical), "finding a device");
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);

    VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
    VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .pNext = &features,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue_info};
    check(vkCreateDevice(physical, &device_info, nullptr, &handle), "creating a device");
    vkGetDeviceQueue(handle, 0, 0, &queue);
  }

  uint32_t host_memory_type(uint32_t allowed_types) const {
    constexpr VkFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed_types >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
    throw std::runtime_error("the device has no memory that the host can see");
  }

  VkInstance instance{};
  VkDevice handle{};
  VkQueue queue{};
  VkPhysicalDeviceMemoryProperties memory{};
};

// Owns the objects of one dispatch.
class Run {
 public:
  explicit Run(const Device& device) : device_(device) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  }

  std::vector<Buffer> execute(const std::string& module, const Dispatch& dispatch) {
    prepare(dispatch);
    submit(make_pipeline(module, dispatch.constants), make_descriptor_set(), dispatch);
    std::vector<Buffer> results;
    for (const std::span<uint32_t> words : mapped_) results.emplace_back(words.begin(), words.end());
    return results;
  }

  std::vector<std::vector<double>> time(const std::vector<std::string>& modules, const Dispatch& dispatch, int runs) {
    prepare(dispatch);
    VkDescriptorSet set = make_descriptor_set();
    std::vector<VkPipeline> pipelines;
    for (const std::string& module : modules) {
      pipelines.push_back(make_pipeline(module, dispatch.constants));
      submit(pipelines.back(), set, dispatch);  // lavapipe compiles on first use
    }
    std::vector<std::vector<double>> seconds(modules.size());
    for (size_t turn = 0; turn < runs * modules.size(); ++turn) {
      const std::clock_t start = std::clock();
      submit(pipelines[turn % modules.size()], set, dispatch);
      seconds[turn % modules.size()].push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return seconds;
  }

 private:
  void prepare(const Dispatch& dispatch) {
    for (const Buffer& contents : dispatch.buffers) add_buffer(contents);
    make_layouts();
  }

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    check(create(device_.handle, &info, nullptr, &handle), "creating an object");
    cleanups_.emplace_back([=, this] { destroy(device_.handle, handle, nullptr); });
    return handle;
  }

  void add_buffer(const Buffer& contents) {
    VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = contents.size() * sizeof(uint32_t),
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
    VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                                 {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = device_.host_memory_type(needs.memoryTypeBits)});
    check(vkBindBufferMemory(device_.handle, buffer, memory, 0), "binding memory");
    void* address = nullptr;
    check(vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &address), "mapping memory");
    std::ranges::copy(contents, mapped_.emplace_back(static_cast<uint32_t*>(address), contents.size()).begin());
    bindings_.push_back({binding_count(), VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    buffers_.push_back({buffer, 0, VK_WHOLE_SIZE});
  }

  void make_layouts() {
    set_layout_ = make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = binding_count(),
                        .pBindings = bindings_.data()});
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_bytes};
    layout_ = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .setLayoutCount = 1,
                    .pSetLayouts = &set_layout_,
                    .pushConstantRangeCount = 1,
                    .pPushConstantRanges = &range});
  }

  VkDescriptorSet make_descriptor_set() {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count()};
    VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = 1,
                                  .pPoolSizes = &size});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout_};
    VkDescriptorSet set{};
    check(vkAllocateDescriptorSets(device_.handle, &info, &set), "allocating descriptors");
    for (uint32_t binding = 0; binding < binding_count(); ++binding) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = binding,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .pBufferInfo = &buffers_[binding]};
      vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
    }
    return set;
  }

  VkPipeline make_pipeline(const std::string& module, const std::map<uint32_t, uint32_t>& constants) {
    std::vector<VkSpecializationMapEntry> entries;
    Buffer values;
    for (const auto& [id, value] : constants) {
      entries.push_back({id, static_cast<uint32_t>(values.size() * sizeof(value)), sizeof(value)});
      values.push_back(value);
    }
    const VkSpecializationInfo specialisation{static_cast<uint32_t>(entries.size()), entries.data(),
                                              values.size() * sizeof(uint32_t), values.data()};
    VkShaderModule shader = make(vkCreateShaderModule, vkDestroyShaderModule,
                                 {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = module.size(),
                                  .pCode = reinterpret_cast<const uint32_t*>(module.data())});
    const auto create = [](VkDevice device, const VkComputePipelineCreateInfo* info, const VkAllocationCallbacks*,
                           VkPipeline* pipeline) {
      return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, nullptr, pipeline);
    };
    return make(+create, vkDestroyPipeline,
                {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                 .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                           .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                           .module = shader,
                           .pName = "main",
                           .pSpecializationInfo = &specialisation},
                 .layout = layout_});
  }

  void submit(VkPipeline pipeline, VkDescriptorSet set, const Dispatch& dispatch) {
    VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device_.handle, &info, &commands), "allocating commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "recording");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0, nullptr);
    Buffer push_constants = dispatch.push_constants;
    push_constants.resize(push_constant_bytes / sizeof(uint32_t));
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_bytes, push_constants.data());
    vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands), "recording");
    const VkSubmitInfo work{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(device_.queue, 1, &work, VK_NULL_HANDLE), "submitting");
    check(vkQueueWaitIdle(device_.queue), "running");
  }

  uint32_t binding_count() const { return static_cast<uint32_t>(buffers_.size()); }

  const Device& device_;
  std::vector<std::function<void()>> cleanups_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<std::span<uint32_t>> mapped_;
  VkDescriptorSetLayout set_layout_{};
  VkPipelineLayout layout_{};
};

const Device& shared_device() {
  static const Device device;
  return device;
}

}  // namespace

std::vector<Buffer> run_compute(const std::string& module, const Dispatch& dispatch) {
  return Run(shared_device()).execute(module, dispatch);
}

std::vector<std::vector<double>> time_compute(const std::vector<std::string>& modules, const Dispatch& dispatch,
                                              int runs) {
  return Run(shared_device()).time(modules, dispatch, runs);
}

}  // namespace sheen::test

// Lavapipe's compiler leaks a little for each pipeline.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libLLVM"; }
