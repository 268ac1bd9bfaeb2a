#include "execute/vulkan/context.h"

#include <algorithm>
#include <chrono>

#include "external/library.h"
#include "external/vulkan/abi.h"
#include "support/error.h"

namespace sheen::run::vulkan {
namespace {

[[noreturn]] void report_no_device(std::string_view cause) {
  fail("no Vulkan device: {}; try --device=cpu, which needs none", cause);
}

PFN_vkGetInstanceProcAddr open_loader() try {
  return SHEEN_FIND_ENTRY(vulkan, sheen_find_vulkan_function);
} catch (const CompileError& error) {
  report_no_device(error.what());
}

void create_instance(Context& context) {
  const PFN_vkGetInstanceProcAddr find = context.find_function = open_loader();
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "sheen", .apiVersion = VK_API_VERSION_1_4};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  if (create(&info, nullptr, &context.instance) != VK_SUCCESS) report_no_device("the loader found no driver");
#define SHEEN_LOAD(name) context.vk.name = reinterpret_cast<PFN_vk##name>(find(context.instance, "vk" #name));
  SHEEN_VULKAN_FUNCTIONS(SHEEN_LOAD)
#undef SHEEN_LOAD
  context.cleanups.add([&context] { context.vk.DestroyInstance(context.instance, nullptr); });

  const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      find(nullptr, "vkEnumerateInstanceExtensionProperties"));
  for (const auto& extension : list_of<VkExtensionProperties>(std::bind_front(list, nullptr))) {
    context.supported.emplace(extension.extensionName);
  }
}

void choose_device(Context& context) {
  const Functions& vk = context.vk;
  for (auto* physical : list_of<VkPhysicalDevice>(std::bind_front(vk.EnumeratePhysicalDevices, context.instance))) {
    const auto families =
        list_of<VkQueueFamilyProperties>(std::bind_front(vk.GetPhysicalDeviceQueueFamilyProperties, physical));
    const auto family = std::ranges::find_if(families, [](auto& f) { return f.queueFlags & VK_QUEUE_COMPUTE_BIT; });
    vk.GetPhysicalDeviceProperties(physical, &context.properties);
    if (family == families.end() || context.properties.apiVersion < VK_API_VERSION_1_1) continue;
    context.physical = physical;
    context.queue_family = static_cast<uint32_t>(family - families.begin());
    return;
  }
  report_no_device("no driver offers one that has Vulkan 1.1 and runs compute shaders");
}

}  // namespace

void check(VkResult result, const char* action) {
  switch (result) {
    case VK_SUCCESS: return;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: fail("Vulkan cannot {}: out of memory", action);
    case VK_ERROR_DEVICE_LOST: fail("Vulkan cannot {}: the device was lost", action);
    default: fail("Vulkan cannot {}: VkResult {}", action, static_cast<int>(result));
  }
}

Context::Context(bool draws) {
  create_instance(*this);
  choose_device(*this);
  for (const auto& extension :
       list_of<VkExtensionProperties>(std::bind_front(vk.EnumerateDeviceExtensionProperties, physical, nullptr))) {
    supported.emplace(extension.extensionName);
  }
  read_properties(*this);
  if (create_device(*this, draws) != VK_SUCCESS) report_no_device(formatted("{} does not open", properties.deviceName));
  cleanups.add([this] { vk.DestroyDevice(device, nullptr); });
  if (properties.apiVersion < VK_API_VERSION_1_2) {
    vk.GetBufferDeviceAddress =
        reinterpret_cast<PFN_vkGetBufferDeviceAddress>(find_function(instance, "vkGetBufferDeviceAddressKHR"));
  }
  vk.GetDeviceQueue(device, queue_family, 0, &queue);
  vk.GetPhysicalDeviceMemoryProperties(physical, &memory);
}

void Context::wait_for_writes(VkCommandBuffer commands) const {
  const VkMemoryBarrier to_all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_all, 0, nullptr, 0,
                        nullptr);
}

double Context::execute(const std::function<void(VkCommandBuffer)>& record) const {
  Cleanups owner;
  VkCommandPool pool = make(vk.CreateCommandPool, vk.DestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue_family},
                            "record commands", owner);
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands{};
  check(vk.AllocateCommandBuffers(device, &info, &commands), "record commands");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vk.BeginCommandBuffer(commands, &begin), "record commands");
  record(commands);
  wait_for_writes(commands);
  check(vk.EndCommandBuffer(commands), "record commands");

  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const auto start = std::chrono::steady_clock::now();
  check(vk.QueueSubmit(queue, 1, &work, VK_NULL_HANDLE), "submit commands");
  check(vk.QueueWaitIdle(queue), "run commands");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace sheen::run::vulkan
