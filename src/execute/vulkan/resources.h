#pragma once

#include <map>

#include "analysis/resources.h"
#include "execute/device/ray_tracing.h"
#include "execute/vulkan/context.h"

namespace sheen::run::vulkan {

inline VkDescriptorType descriptor_type(DescriptorKind kind) {
  return kind == DescriptorKind::AccelerationStructure ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
                                                       : static_cast<VkDescriptorType>(kind);
}

VkFormatProperties format_properties(const Context& context, const TexelFormat& format);

// The device's copies of what one dispatch uses. Buffers and images lie in the device's own memory, which the host
// reads slowly if at all, so every Memory also gets a staging buffer.
class Resources {
 public:
  Resources(const Context& context, const Dispatch& work);

  void write_descriptors(const Binding& binding, VkDescriptorSet set);
  // For a graphics pipeline. An attachment is uploaded and downloaded with the other images.
  VkImageView add_attachment(const Descriptor& descriptor, VkImageUsageFlags usage);
  VkBuffer add_buffer(Memory* memory);
  const Memory& push_constants() const { return push_constants_; }
  void upload() const;
  // Brings what the dispatch wrote into the caller's memory.
  void download();
  // Bytes that the device only reads, and so needs no copy of.
  VkDeviceAddress add_input(std::string_view bytes, VkBufferUsageFlags usage);

 private:
  enum class Place : uint8_t { Host, Device };
  struct Buffer {
    VkBuffer handle{};
    char* bytes = nullptr;  // if it lies on the host
  };
  struct Image {
    VkImage handle{};
    const Descriptor* descriptor = nullptr;
    VkImageUsageFlags usage = 0;
  };

  Buffer make_buffer(size_t size, VkBufferUsageFlags usage, Place place);
  void stage(Memory* memory);
  void create_image(Image& image);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, Place place, bool has_address = false);
  void add_addresses(uint64_t factor);
  VkDescriptorBufferInfo buffer_range(const Descriptor& descriptor) const;
  VkBufferView texel_view(const Descriptor& descriptor, DescriptorKind kind);
  VkImageView image_view(const Descriptor& descriptor);
  VkSampler sampler(const Sampler& given);

  // scenes.cpp
  VkDeviceAddress address_of(VkBuffer buffer) const;
  template <class Thing>
  VkDeviceAddress add_build_input(const std::vector<Thing>& things);
  VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR type,
                                   const std::vector<VkAccelerationStructureGeometryKHR>& geometries,
                                   const std::vector<uint32_t>& counts);
  VkDeviceAddress build_model(const Model& model);
  VkAccelerationStructureKHR build_scene(const Scene& scene);

  const Context& context_;
  const Functions& vk_;
  const Dispatch& work_;
  Memory push_constants_;
  std::map<Memory*, Buffer> staged_;
  std::map<Memory*, VkBuffer> buffers_;
  std::map<Memory*, Image> images_;
  Cleanups owner_;
};

}  // namespace sheen::run::vulkan
