#pragma once

#include "execute/vulkan/context.h"

namespace sheen::run::vulkan {

// The descriptors that a pipeline is compiled for, and all the push constants that the device has.
class Layout {
 public:
  struct Slot {
    uint32_t set;
    uint32_t binding;
    VkDescriptorType type;
    uint32_t count;

    bool operator==(const Slot&) const = default;
  };

  Layout(const Context& context, std::vector<Slot> slots, VkShaderStageFlags stages);

  const std::vector<Slot>& slots() const { return slots_; }
  VkPipelineLayout handle() const { return handle_; }
  std::vector<VkDescriptorSet> allocate_sets(Cleanups& owner) const;
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, const std::vector<VkDescriptorSet>& sets,
            const std::vector<uint32_t>& dynamic_offsets, std::string push_constants) const;

 private:
  const Context& context_;
  std::vector<Slot> slots_;
  VkShaderStageFlags stages_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout handle_{};
  Cleanups owner_;
};

}  // namespace sheen::run::vulkan
