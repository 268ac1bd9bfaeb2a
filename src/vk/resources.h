#pragma once

#include <map>

#include "run/ray_tracing.h"
#include "vk/context.h"

namespace sheen::run::vulkan {

inline VkDescriptorType descriptor_type(DescriptorKind kind) {
  return kind == DescriptorKind::AccelerationStructure ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
                                                       : static_cast<VkDescriptorType>(kind);
}

// The device's copies of what one dispatch uses. Every Memory gets a buffer that the host can see, and images are
// copied from and to theirs.
class Resources {
 public:
  Resources(const Context& context, const Dispatch& work);

  void write_descriptors(const Binding& binding, VkDescriptorSet set);
  // For a graphics pipeline. An attachment is uploaded and downloaded with the other images.
  VkImageView add_attachment(const Descriptor& descriptor, VkImageUsageFlags usage);
  VkBuffer add_buffer(Memory* memory);
  const Memory& push_constants() const { return push_constants_; }
  void upload_images() const;
  // Brings what the dispatch wrote into the caller's memory.
  void download();
  // Into a buffer of at least `room` bytes that is never read back.
  VkDeviceAddress upload(std::string_view bytes, VkBufferUsageFlags usage, size_t room = 0);

 private:
  struct Buffer {
    VkBuffer handle{};
    char* bytes = nullptr;
  };
  struct Image {
    VkImage handle{};
    const Descriptor* descriptor = nullptr;
    VkImageUsageFlags usage = 0;
  };

  Buffer make_buffer(size_t size, VkBufferUsageFlags usage);
  void create_image(Image& image);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool for_buffer, bool has_address = false);
  void add_addresses(uint64_t factor);
  VkDescriptorBufferInfo buffer_range(const Descriptor& descriptor, VkDeviceSize alignment, size_t max_size) const;
  VkBufferView texel_view(const Descriptor& descriptor, DescriptorKind kind);
  VkImageView image_view(const Descriptor& descriptor);
  VkSampler sampler(const Sampler& settings);

  // scenes.cpp
  VkDeviceAddress address_of(VkBuffer buffer) const;
  template <class Thing>
  VkDeviceAddress upload_input(const std::vector<Thing>& things);
  VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR type,
                                   const std::vector<VkAccelerationStructureGeometryKHR>& geometries,
                                   const std::vector<uint32_t>& counts);
  VkDeviceAddress build_model(const Model& model);
  VkAccelerationStructureKHR build_scene(const Scene& scene);

  const Context& context_;
  const Functions& vk_;
  const Dispatch& work_;
  Memory push_constants_;
  std::map<Memory*, Buffer> buffers_;
  std::map<Memory*, Image> images_;
  Cleanups owner_;
};

}  // namespace sheen::run::vulkan
