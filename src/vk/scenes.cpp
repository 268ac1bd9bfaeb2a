// Acceleration structures, and buffers that only the device needs.
#include <cstring>

#include "run/ray_tracing.h"
#include "vk/resources.h"

namespace sheen::run::vulkan {

VkDeviceAddress Resources::address_of(VkBuffer buffer) const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return vk_.GetBufferDeviceAddress(context_.device, &info);
}

VkDeviceAddress Resources::upload(std::string_view bytes, VkBufferUsageFlags usage, size_t room) {
  constexpr size_t alignment = 256;  // no device asks for more, for tables or for scratch memory
  const Buffer buffer =
      make_buffer(std::max(bytes.size(), room) + alignment, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  const VkDeviceAddress address = address_of(buffer.handle);
  const size_t padding = -address % alignment;
  std::ranges::copy(bytes, buffer.bytes + padding);
  return address + padding;
}

template <class Thing>
VkDeviceAddress Resources::upload_input(const std::vector<Thing>& things) {
  return upload({reinterpret_cast<const char*>(things.data()), things.size() * sizeof(Thing)},
                VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
}

VkAccelerationStructureKHR Resources::build(VkAccelerationStructureTypeKHR type,
                                            const std::vector<VkAccelerationStructureGeometryKHR>& geometries,
                                            const std::vector<uint32_t>& counts) {
  VkAccelerationStructureBuildGeometryInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = type,
      .geometryCount = static_cast<uint32_t>(geometries.size()),
      .pGeometries = geometries.data()};
  if (context_.supports("rayTracingPositionFetch"))
    info.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR;
  VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  vk_.GetAccelerationStructureBuildSizesKHR(context_.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
                                            counts.data(), &sizes);
  const Buffer storage =
      make_buffer(sizes.accelerationStructureSize,
                  VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  info.dstAccelerationStructure = context_.make(vk_.CreateAccelerationStructureKHR, vk_.DestroyAccelerationStructureKHR,
                                                {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = storage.handle,
                                                 .size = sizes.accelerationStructureSize,
                                                 .type = type},
                                                "make an acceleration structure", owner_);
  info.scratchData.deviceAddress = upload({}, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, sizes.buildScratchSize);
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
  for (const uint32_t count : counts) ranges.push_back({.primitiveCount = count});
  const VkAccelerationStructureBuildRangeInfoKHR* first_range = ranges.data();
  context_.execute(
      [&](VkCommandBuffer commands) { vk_.CmdBuildAccelerationStructuresKHR(commands, 1, &info, &first_range); });
  return info.dstAccelerationStructure;
}

VkDeviceAddress Resources::build_model(const std::vector<Geometry>& model) {
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<uint32_t> counts;
  for (const Geometry& source : model) {
    const auto count = counts.emplace_back(static_cast<uint32_t>(source.primitive_count()));
    const VkDeviceOrHostAddressConstKHR numbers{upload_input(source.numbers)};
    VkAccelerationStructureGeometryKHR& geometry = geometries.emplace_back();
    geometry.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
    geometry.flags = source.flags;
    if (source.is_boxes) {
      geometry.geometryType = VK_GEOMETRY_TYPE_AABBS_KHR;
      geometry.geometry.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR, nullptr, numbers,
                                 24};
    } else {
      geometry.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                     .vertexData = numbers,
                                     .vertexStride = 12,
                                     .maxVertex = 3 * count - 1,
                                     .indexType = VK_INDEX_TYPE_NONE_KHR};
    }
  }
  const VkAccelerationStructureDeviceAddressInfoKHR info{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
      build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts)};
  return vk_.GetAccelerationStructureDeviceAddressKHR(context_.device, &info);
}

VkAccelerationStructureKHR Resources::build_scene(const Scene& scene) {
  if (!context_.supports("accelerationStructure")) fail<Unsupported>("the device lacks accelerationStructure");
  std::map<const Model*, VkDeviceAddress> models;
  std::vector<VkAccelerationStructureInstanceKHR> instances;
  for (const Instance& source : scene.instances) {
    VkDeviceAddress& model = models[source.model];
    if (model == 0) model = build_model(*source.model);
    // The higher flags are for opacity micromaps, which no scene has.
    instances.push_back({{},
                         source.custom_index & 0xFFFFFF,
                         source.mask & 0xFF,
                         source.record_offset & 0xFFFFFF,
                         source.flags & 0xF,
                         model});
    std::memcpy(&instances.back().transform, source.transform.data(), sizeof source.transform);
  }
  VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                              VK_GEOMETRY_TYPE_INSTANCES_KHR};
  geometry.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                 .data = {upload_input(instances)}};
  return build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {geometry}, {static_cast<uint32_t>(instances.size())});
}

}  // namespace sheen::run::vulkan
