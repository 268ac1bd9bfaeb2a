// Renders the example with nothing but ray queries, from the output of `sheen rt fuse`:
//
//   path_tracer FUSED.spv WIDTH HEIGHT SAMPLES PICTURE.ppm
//
// It uses the first Vulkan device, and leaves it to the end of the process to free what it makes.
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "scene.h"
#include "sheen/fused.h"

namespace path_tracer {
namespace {

#define CHECK(call) \
  if ((call) != VK_SUCCESS) throw std::runtime_error(#call " failed")
#define REQUIRE(call) \
  if (const char* error = (call)) throw std::runtime_error(error)
#define EXTENSION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

VkInstance vulkan;
VkPhysicalDevice physical;
VkDevice device;
VkQueue queue;
VkCommandBuffer commands;

struct Buffer {
  VkBuffer handle;
  VkDeviceAddress address;
  char* bytes;
};

void open_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  CHECK(vkCreateInstance(&instance_info, nullptr, &vulkan));
  uint32_t count = 1;
  if (vkEnumeratePhysicalDevices(vulkan, &count, &physical) < 0 || count == 0) throw std::runtime_error("no device");

  VkPhysicalDeviceRayQueryFeaturesKHR queries{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, nullptr, true};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR, &queries, true};
  const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                  .pNext = &structures,
                                                  .descriptorIndexing = true,
                                                  .bufferDeviceAddress = true};
  const char* extensions[] = {"VK_KHR_ray_query", "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo device_info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queues, 0, nullptr, 3, extensions};
  CHECK(vkCreateDevice(physical, &device_info, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool_info, nullptr, &one.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &one, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &begin));
}

void barrier() {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT};
  constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0, nullptr);
}

// Of zeros, without contents.
Buffer make_buffer(size_t size, const void* contents = nullptr) {
  constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                       VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                       VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage};
  Buffer buffer{};
  CHECK(vkCreateBuffer(device, &info, nullptr, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, 0};
  for (uint32_t& kind = request.memoryTypeIndex;; ++kind) {
    if ((needs.memoryTypeBits >> kind & 1) &&
        (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
      break;
  }
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &request, nullptr, &memory));
  CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, size, 0, reinterpret_cast<void**>(&buffer.bytes)));
  contents ? std::memcpy(buffer.bytes, contents, size) : std::memset(buffer.bytes, 0, size);
  const VkBufferDeviceAddressInfo which{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.handle};
  buffer.address = vkGetBufferDeviceAddress(device, &which);
  return buffer;
}

template <class Thing>
VkDeviceOrHostAddressConstKHR upload(const std::vector<Thing>& things) {
  return {make_buffer(things.size() * sizeof(Thing), things.data()).address};
}

VkAccelerationStructureKHR build(VkGeometryTypeKHR type, VkAccelerationStructureGeometryDataKHR data, uint32_t count) {
  const VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                                    type, data};
  VkAccelerationStructureBuildGeometryInfoKHR job{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR};
  if (type != VK_GEOMETRY_TYPE_INSTANCES_KHR) job.type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
  job.geometryCount = 1;
  job.pGeometries = &geometry;
  VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  EXTENSION(vkGetAccelerationStructureBuildSizesKHR)(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &job,
                                                     &count, &sizes);
  const VkDeviceSize size = sizes.accelerationStructureSize;
  const VkAccelerationStructureCreateInfoKHR info{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                  nullptr,
                                                  0,
                                                  make_buffer(size).handle,
                                                  0,
                                                  size,
                                                  job.type};
  CHECK(EXTENSION(vkCreateAccelerationStructureKHR)(device, &info, nullptr, &job.dstAccelerationStructure));
  job.scratchData.deviceAddress = (make_buffer(sizes.buildScratchSize + 256).address + 255) / 256 * 256;
  const VkAccelerationStructureBuildRangeInfoKHR range{count};
  const VkAccelerationStructureBuildRangeInfoKHR* ranges = &range;
  EXTENSION(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &job, &ranges);
  barrier();
  return job.dstAccelerationStructure;
}

VkAccelerationStructureKHR build_scene() {
  VkAccelerationStructureGeometryDataKHR data;
  data.triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                    nullptr,
                    VK_FORMAT_R32G32B32_SFLOAT,
                    upload(square),
                    12,
                    5,
                    VK_INDEX_TYPE_NONE_KHR};
  VkAccelerationStructureKHR flat = build(VK_GEOMETRY_TYPE_TRIANGLES_KHR, data, 2);
  data.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR, nullptr, upload(unit_box), 24};
  VkAccelerationStructureKHR round = build(VK_GEOMETRY_TYPE_AABBS_KHR, data, 1);
  std::vector<VkAccelerationStructureInstanceKHR> instances;
  for (const auto& [record, transform] : objects) {
    const VkAccelerationStructureDeviceAddressInfoKHR model{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
        record.group == Sphere ? round : flat};
    VkAccelerationStructureInstanceKHR instance{
        .mask = 0xFF, .instanceShaderBindingTableRecordOffset = static_cast<uint16_t>(instances.size())};
    if (record.group != Lattice) instance.flags = VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR;
    instance.accelerationStructureReference = EXTENSION(vkGetAccelerationStructureDeviceAddressKHR)(device, &model);
    std::memcpy(&instance.transform, transform.data(), sizeof transform);
    instances.push_back(instance);
  }
  data.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, nullptr, false,
                    upload(instances)};
  return build(VK_GEOMETRY_TYPE_INSTANCES_KHR, data, static_cast<uint32_t>(instances.size()));
}

// An ordinary shader binding table, after room for the header.
void fill_table(const Buffer& table, SheenFusedRegion* regions) {
  constexpr size_t stride = SHEEN_FUSED_HANDLE_SIZE + sizeof(RecordData);
  for (size_t at = SHEEN_FUSED_HEADER_SIZE; const std::vector<Record>& records : tables()) {
    *regions++ = {table.address + at, stride, stride * records.size()};
    for (const auto& [group, data] : records) {
      sheen_fused_group_handles(group, 1, table.bytes + at);
      std::memcpy(table.bytes + at + SHEEN_FUSED_HANDLE_SIZE, &data, sizeof data);
      at += stride;
    }
  }
}

// A scene, or else a buffer.
struct Binding {
  uint32_t number;
  VkBuffer buffer;
  VkAccelerationStructureKHR scene;
};

// Returns the set's layout too.
std::pair<VkDescriptorSetLayout, VkDescriptorSet> make_set(const std::vector<Binding>& bindings) {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  for (const Binding& binding : bindings) {
    const auto type = binding.scene ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    slots.push_back({binding.number, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo layout_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                    static_cast<uint32_t>(slots.size()), slots.data()};
  VkDescriptorSetLayout layout;
  CHECK(vkCreateDescriptorSetLayout(device, &layout_info, nullptr, &layout));
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2}};
  const VkDescriptorPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes};
  VkDescriptorSetAllocateInfo request{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, {}, 1, &layout};
  CHECK(vkCreateDescriptorPool(device, &pool_info, nullptr, &request.descriptorPool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(device, &request, &set));
  for (size_t index = 0; auto [number, buffer, scene] : bindings) {
    const VkWriteDescriptorSetAccelerationStructureKHR scenes{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &scene};
    const VkDescriptorBufferInfo range{buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     scene ? &scenes : nullptr,
                                     set,
                                     number,
                                     0,
                                     1,
                                     slots[index++].descriptorType,
                                     nullptr,
                                     &range};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
  return {layout, set};
}

std::string read(const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

VkPipelineLayout bind_pipeline(const uint32_t* code, size_t size, std::array<VkDescriptorSetLayout, 2> sets) {
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 2, sets.data(), 1, &constants};
  const VkShaderModuleCreateInfo module_info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, size, code};
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, {}, "main"};
  CHECK(vkCreateShaderModule(device, &module_info, nullptr, &info.stage.module));
  CHECK(vkCreatePipelineLayout(device, &layout_info, nullptr, &info.layout));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, {}, 1, &info, nullptr, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  return info.layout;
}

void render(const std::string& shader, char** arguments) {
  const auto number = [&](int index) { return static_cast<uint32_t>(std::max(std::stoi(arguments[index]), 1)); };
  const uint32_t width = number(0), height = number(1), samples = number(2);
  const auto* code = reinterpret_cast<const uint32_t*>(shader.data());

  open_device();
  const Buffer picture = make_buffer(size_t{4} * width * height);
  constexpr size_t table_size = 4096;
  const Buffer table = make_buffer(table_size), status = make_buffer(4);
  SheenFusedRegion regions[4];
  fill_table(table, regions);
  const auto own = make_set({{0, {}, build_scene()}, {1, picture.handle}});
  const auto added = make_set({{SHEEN_FUSED_TABLE_BINDING, table.handle}, {SHEEN_FUSED_STATUS_BINDING, status.handle}});
  VkPipelineLayout layout = bind_pipeline(code, shader.size(), {own.first, added.first});
  const VkDescriptorSet sets[] = {own.second, added.second};
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2, sets, 0, nullptr);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &samples);
  SheenFusedPipeline fused;
  SheenFusedDispatch rays;
  REQUIRE(sheen_fused_open(&fused, code, shader.size(), table.address, table_size));
  REQUIRE(sheen_fused_trace_rays(&fused, &regions[0], &regions[1], &regions[2], &regions[3], width, height, 1, &rays));
  std::memcpy(table.bytes, rays.header, sizeof rays.header);
  vkCmdDispatch(commands, rays.group_count[0], rays.group_count[1], rays.group_count[2]);
  barrier();
  CHECK(vkEndCommandBuffer(commands));
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &work, {}));
  CHECK(vkQueueWaitIdle(queue));

  REQUIRE(sheen_fused_status(status.bytes[0]));
  std::ofstream file(arguments[3], std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  for (size_t pixel = 0; pixel < size_t{width} * height; ++pixel) file.write(picture.bytes + 4 * pixel, 3);
  if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + arguments[3]);
}

}  // namespace
}  // namespace path_tracer

int main(int count, char** words) try {
  if (count != 6) throw std::runtime_error("give FUSED.spv WIDTH HEIGHT SAMPLES PICTURE.ppm");
  path_tracer::render(path_tracer::read(words[1]), words + 2);
} catch (const std::exception& error) {
  std::fprintf(stderr, "path_tracer: error: %s\n", error.what());
  return 1;
}
