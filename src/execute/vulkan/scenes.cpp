// Acceleration structures, and buffers that only the device needs.
#include <cstring>

#include "execute/device/ray_tracing.h"
#include "execute/vulkan/resources.h"

namespace sheen::run::vulkan {
namespace {

constexpr size_t largest_alignment = 256;  // no device asks for more, for tables or for scratch memory

size_t padding_before(VkDeviceAddress address) { return -address % largest_alignment; }

}  // namespace

VkDeviceAddress Resources::address_of(VkBuffer buffer) const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return vk_.GetBufferDeviceAddress(context_.device, &info);
}

VkDeviceAddress Resources::add_input(std::string_view bytes, VkBufferUsageFlags usage) {
  const Buffer buffer =
      make_buffer(bytes.size() + largest_alignment, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, Place::Host);
  const VkDeviceAddress address = address_of(buffer.handle);
  std::ranges::copy(bytes, buffer.bytes + padding_before(address));
  return address + padding_before(address);
}

template <class Thing>
VkDeviceAddress Resources::add_build_input(const std::vector<Thing>& things) {
  return add_input({reinterpret_cast<const char*>(things.data()), things.size() * sizeof(Thing)},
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
  const auto make_room = [&](size_t size, VkBufferUsageFlags usage) {
    return make_buffer(size, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, Place::Device).handle;
  };
  VkBuffer storage = make_room(sizes.accelerationStructureSize, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
  info.dstAccelerationStructure = context_.make(vk_.CreateAccelerationStructureKHR, vk_.DestroyAccelerationStructureKHR,
                                                {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = storage,
                                                 .size = sizes.accelerationStructureSize,
                                                 .type = type},
                                                "make an acceleration structure", owner_);
  const VkDeviceAddress scratch =
      address_of(make_room(sizes.buildScratchSize + largest_alignment, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  info.scratchData.deviceAddress = scratch + padding_before(scratch);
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
    const VkDeviceOrHostAddressConstKHR numbers{add_build_input(source.numbers)};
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
                                 .data = {add_build_input(instances)}};
  return build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {geometry}, {static_cast<uint32_t>(instances.size())});
}

}  // namespace sheen::run::vulkan
