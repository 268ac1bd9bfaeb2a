#include "execute/vulkan/resources.h"

#include <cstring>

#include "execute/vulkan/names.h"
#include "execute/vulkan/requirements.h"

namespace sheen::run::vulkan {
namespace {

using Kind = DescriptorKind;

constexpr VkBufferUsageFlags buffer_copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

VkFormat vulkan_format(const TexelFormat& format) {
  const std::optional<uint32_t> number = index_of_name(format_names, format.name);
  if (!number) fail<Unsupported>("Vulkan has no format {}", format.name);
  return static_cast<VkFormat>(*number);
}

VkImageAspectFlags aspect_of(const TexelFormat& format) {
  if (!format.depth_or_stencil) return VK_IMAGE_ASPECT_COLOR_BIT;
  if (format.channels[1].width != 0) fail<Unsupported>("an image with both depth and stencil cannot be bound");
  return format.is_integer() ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
}

VkImageViewType view_type(const ImageShape& shape) {
  if (shape.cube) return shape.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  return static_cast<VkImageViewType>((shape.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : 0) + shape.dimensions - 1);
}

std::vector<VkBufferImageCopy> level_copies(const Descriptor& image) {
  std::vector<VkBufferImageCopy> copies;
  for (uint32_t level = 0; level < image.shape.levels; ++level) {
    const auto [width, height, depth] = image.shape.extent_of(level);
    copies.push_back({.bufferOffset = image.shape.texels_before(level) * image.format.size,
                      .imageSubresource = {aspect_of(image.format), level, 0, image.shape.layers},
                      .imageExtent = {width, height, depth}});
  }
  return copies;
}

}  // namespace

VkFormatProperties format_properties(const Context& context, const TexelFormat& format) {
  VkFormatProperties properties{};
  context.vk.GetPhysicalDeviceFormatProperties(context.physical, vulkan_format(format), &properties);
  return properties;
}

Resources::Resources(const Context& context, const Dispatch& work)
    : context_(context), vk_(context.vk), work_(work), push_constants_(work.push_constants) {
  for (const Binding& binding : work.bindings) {
    for (const Descriptor& descriptor : binding.elements) {
      if (binding.kind == Kind::Sampler || binding.kind == Kind::AccelerationStructure) continue;
      if (!is_image(binding.kind)) {
        add_buffer(descriptor.memory);
        continue;
      }
      stage(descriptor.memory);
      Image& image = images_[descriptor.memory];
      image.descriptor = &descriptor;
      image.usage |= binding.kind == Kind::StorageImage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    }
  }
  for (auto& [memory, image] : images_) create_image(image);
  for (const DeviceAddress& address : work.addresses) {
    if (!context.supports("bufferDeviceAddress")) fail<Unsupported>("the device lacks bufferDeviceAddress");
    if (address.holder) add_buffer(address.holder);
    add_buffer(address.target);
  }
  add_addresses(1);
}

VkDeviceMemory Resources::allocate(const VkMemoryRequirements& needs, Place place, bool has_address) {
  constexpr VkFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkFlags needed = place == Place::Host ? mappable : 0;
  const VkFlags quick = place == Place::Host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const auto rank = [&](uint32_t index) {
    const VkFlags flags = context_.memory.memoryTypes[index].propertyFlags;
    if (!(needs.memoryTypeBits >> index & 1) || (flags & needed) != needed) return 0;
    return flags & quick ? 2 : 1;
  };
  uint32_t type = 0;  // Vulkan promises that one fits
  for (uint32_t index = 1; index < context_.memory.memoryTypeCount; ++index) {
    if (rank(index) > rank(type)) type = index;
  }
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return context_.make(vk_.AllocateMemory, vk_.FreeMemory,
                       {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                        .pNext = has_address ? &addressable : nullptr,
                        .allocationSize = needs.size,
                        .memoryTypeIndex = type},
                       "allocate memory", owner_);
}

VkImageView Resources::add_attachment(const Descriptor& descriptor, VkImageUsageFlags usage) {
  stage(descriptor.memory);
  create_image(images_[descriptor.memory] = {.descriptor = &descriptor, .usage = usage});
  return image_view(descriptor);
}

void Resources::stage(Memory* memory) {
  if (staged_.contains(memory)) return;
  if (memory->empty()) fail<Unsupported>("Vulkan cannot bind an empty buffer");
  const Buffer buffer = staged_[memory] = make_buffer(memory->size(), buffer_copies, Place::Host);
  std::memcpy(buffer.bytes, memory->data(), memory->size());
}

VkBuffer Resources::add_buffer(Memory* memory) {
  if (buffers_.contains(memory)) return buffers_.at(memory);
  stage(memory);
  VkBufferUsageFlags usage = buffer_copies | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  if (!work_.addresses.empty()) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return buffers_[memory] = make_buffer(memory->size(), usage, Place::Device).handle;
}

Resources::Buffer Resources::make_buffer(size_t size, VkBufferUsageFlags usage, Place place) {
  VkBuffer handle = context_.make(vk_.CreateBuffer, vk_.DestroyBuffer,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
                                  "make a buffer", owner_);
  VkMemoryRequirements needs{};
  vk_.GetBufferMemoryRequirements(context_.device, handle, &needs);
  VkDeviceMemory allocation = allocate(needs, place, usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  check(vk_.BindBufferMemory(context_.device, handle, allocation, 0), "make a buffer");
  void* bytes = nullptr;
  if (place == Place::Host)
    check(vk_.MapMemory(context_.device, allocation, 0, VK_WHOLE_SIZE, 0, &bytes), "map a buffer");
  return {handle, static_cast<char*>(bytes)};
}

void Resources::create_image(Image& image) {
  const ImageShape& shape = image.descriptor->shape;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = shape.cube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = static_cast<VkImageType>(shape.dimensions - 1),
      .format = vulkan_format(image.descriptor->format),
      .extent = {shape.extent[0], shape.extent[1], shape.extent[2]},
      .mipLevels = shape.levels,
      .arrayLayers = shape.layers,
      .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
      .usage = image.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties most{};
  const VkResult result = vk_.GetPhysicalDeviceImageFormatProperties(context_.physical, info.format, info.imageType,
                                                                     info.tiling, info.usage, info.flags, &most);
  const std::string kind =
      formatted("{}D {} images of {}", shape.dimensions,
                image.usage & VK_IMAGE_USAGE_STORAGE_BIT ? "storage" : "sampled", image.descriptor->format.name);
  if (result != VK_SUCCESS) fail<Unsupported>("the device lacks {}", kind);
  if (!(most.sampleCounts & shape.samples))
    fail<Unsupported>("the device lacks {} with {} samples", kind, shape.samples);
  if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
      info.extent.depth > most.maxExtent.depth || shape.layers > most.maxArrayLayers) {
    fail<Unsupported>("the device lacks {} that are so large", kind);
  }
  image.handle = context_.make(vk_.CreateImage, vk_.DestroyImage, info, "make an image", owner_);
  VkMemoryRequirements needs{};
  vk_.GetImageMemoryRequirements(context_.device, image.handle, &needs);
  check(vk_.BindImageMemory(context_.device, image.handle, allocate(needs, Place::Device), 0), "make an image");
}

void Resources::add_addresses(uint64_t factor) {
  for (const DeviceAddress& address : work_.addresses) {
    char* const place = (address.holder ? staged_.at(address.holder).bytes : push_constants_.data()) + address.offset;
    uint64_t value = 0;
    std::memcpy(&value, place, sizeof(value));
    value += factor * address_of(buffers_.at(address.target));
    std::memcpy(place, &value, sizeof(value));
  }
}

VkDescriptorBufferInfo Resources::buffer_range(const Descriptor& descriptor) const {
  return {buffers_.at(descriptor.memory), descriptor.offset, descriptor.size()};
}

VkBufferView Resources::texel_view(const Descriptor& descriptor, Kind kind) {
  const VkFlags needed = kind == Kind::StorageTexelBuffer ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                                          : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  if (!(format_properties(context_, descriptor.format).bufferFeatures & needed)) {
    fail<Unsupported>("the device lacks such texel buffers of {}", descriptor.format.name);
  }
  const size_t texel = descriptor.format.size;
  const VkDescriptorBufferInfo range = buffer_range(descriptor);
  return context_.make(vk_.CreateBufferView, vk_.DestroyBufferView,
                       {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                        .buffer = range.buffer,
                        .format = vulkan_format(descriptor.format),
                        .offset = range.offset,
                        .range = range.range / texel * texel},
                       "make a texel buffer", owner_);
}

VkImageView Resources::image_view(const Descriptor& descriptor) {
  return context_.make(vk_.CreateImageView, vk_.DestroyImageView,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        .image = images_.at(descriptor.memory).handle,
                        .viewType = view_type(descriptor.shape),
                        .format = vulkan_format(descriptor.format),
                        .subresourceRange = {aspect_of(descriptor.format), descriptor.base_level,
                                             VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}},
                       "make an image view", owner_);
}

VkSampler Resources::sampler(const Sampler& given) {
  const Sampler settings = fit_to_device(context_, given);
  return context_.make(vk_.CreateSampler, vk_.DestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = static_cast<VkFilter>(settings.magnify),
                        .minFilter = static_cast<VkFilter>(settings.minify),
                        .mipmapMode = static_cast<VkSamplerMipmapMode>(settings.between_levels),
                        .addressModeU = static_cast<VkSamplerAddressMode>(settings.address[0]),
                        .addressModeV = static_cast<VkSamplerAddressMode>(settings.address[1]),
                        .addressModeW = static_cast<VkSamplerAddressMode>(settings.address[2]),
                        .compareEnable = settings.compare,
                        .compareOp = static_cast<VkCompareOp>(settings.comparison),
                        .minLod = settings.min_lod,
                        .maxLod = settings.max_lod,
                        .borderColor = static_cast<VkBorderColor>(settings.border),
                        .unnormalizedCoordinates = !settings.normalized},
                       "make a sampler", owner_);
}

void Resources::write_descriptors(const Binding& binding, VkDescriptorSet set) {
  const Kind kind = binding.kind;
  for (uint32_t element = 0; element < binding.elements.size(); ++element) {
    const Descriptor& descriptor = binding.elements[element];
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer{};
    VkBufferView texels{};
    VkAccelerationStructureKHR scene{};
    const VkWriteDescriptorSetAccelerationStructureKHR scenes{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &scene};
    if (kind == Kind::Sampler || kind == Kind::CombinedImageSampler) image.sampler = sampler(descriptor.sampler);
    if (is_image(kind)) {
      image.imageView = image_view(descriptor);
    } else if (kind == Kind::UniformTexelBuffer || kind == Kind::StorageTexelBuffer) {
      texels = texel_view(descriptor, kind);
    } else if (kind == Kind::AccelerationStructure) {
      scene = build_scene(*descriptor.scene);
    } else if (kind != Kind::Sampler) {
      buffer = buffer_range(descriptor);
    }
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     scene ? &scenes : nullptr,
                                     set,
                                     binding.binding,
                                     element,
                                     1,
                                     descriptor_type(kind),
                                     &image,
                                     &buffer,
                                     &texels};
    vk_.UpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
  }
}

void Resources::upload() const {
  context_.execute([&](VkCommandBuffer commands) {
    for (const auto& [memory, buffer] : buffers_) {
      const VkBufferCopy whole{.size = memory->size()};
      vk_.CmdCopyBuffer(commands, staged_.at(memory).handle, buffer, 1, &whole);
    }
    for (const auto& [memory, image] : images_) {
      const VkImageMemoryBarrier to_general{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
          .image = image.handle,
          .subresourceRange = {aspect_of(image.descriptor->format), 0, VK_REMAINING_MIP_LEVELS, 0,
                               VK_REMAINING_ARRAY_LAYERS}};
      vk_.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                             0, nullptr, 1, &to_general);
      if (image.descriptor->shape.samples > 1) continue;
      const std::vector<VkBufferImageCopy> copies = level_copies(*image.descriptor);
      vk_.CmdCopyBufferToImage(commands, staged_.at(memory).handle, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                               static_cast<uint32_t>(copies.size()), copies.data());
    }
  });
}

void Resources::download() {
  context_.execute([&](VkCommandBuffer commands) {
    for (const auto& [memory, buffer] : buffers_) {
      const VkBufferCopy whole{.size = memory->size()};
      vk_.CmdCopyBuffer(commands, buffer, staged_.at(memory).handle, 1, &whole);
    }
    context_.wait_for_writes(commands);  // an image may have been bound as a buffer too
    for (const auto& [memory, image] : images_) {
      if (image.usage == VK_IMAGE_USAGE_SAMPLED_BIT || image.descriptor->shape.samples > 1) continue;
      const std::vector<VkBufferImageCopy> copies = level_copies(*image.descriptor);
      vk_.CmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, staged_.at(memory).handle,
                               static_cast<uint32_t>(copies.size()), copies.data());
    }
  });
  add_addresses(~uint64_t{0});
  for (const auto& [memory, buffer] : staged_) std::memcpy(memory->data(), buffer.bytes, memory->size());
}

}  // namespace sheen::run::vulkan
