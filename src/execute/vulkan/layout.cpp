#include "execute/vulkan/layout.h"

namespace sheen::run::vulkan {

Layout::Layout(const Context& context, std::vector<Slot> slots, VkShaderStageFlags stages)
    : context_(context), slots_(std::move(slots)), stages_(stages) {
  const Functions& vk = context.vk;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Slot& slot : slots_) {
    if (slot.set >= sets.size()) sets.resize(slot.set + 1);
    // No other stage may see an input attachment.
    const bool is_attachment = slot.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    sets[slot.set].push_back(
        {slot.binding, slot.type, slot.count, is_attachment ? VkFlags{VK_SHADER_STAGE_FRAGMENT_BIT} : stages});
  }
  for (const auto& set : sets) {
    set_layouts_.push_back(context.make(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = static_cast<uint32_t>(set.size()),
                                         .pBindings = set.data()},
                                        "lay out descriptors", owner_));
  }
  const VkPushConstantRange range{stages, 0, context.properties.limits.maxPushConstantsSize};
  handle_ = context.make(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = static_cast<uint32_t>(sets.size()),
                          .pSetLayouts = set_layouts_.data(),
                          .pushConstantRangeCount = 1,
                          .pPushConstantRanges = &range},
                         "lay out descriptors", owner_);
}

std::vector<VkDescriptorSet> Layout::allocate_sets(Cleanups& owner) const {
  std::vector<VkDescriptorSet> sets(set_layouts_.size());
  if (sets.empty()) return sets;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Slot& slot : slots_) sizes.push_back({slot.type, slot.count});
  const auto count = static_cast<uint32_t>(sets.size());
  VkDescriptorPool pool = context_.make(context_.vk.CreateDescriptorPool, context_.vk.DestroyDescriptorPool,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                         .maxSets = count,
                                         .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                         .pPoolSizes = sizes.data()},
                                        "allocate descriptors", owner);
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                         set_layouts_.data()};
  check(context_.vk.AllocateDescriptorSets(context_.device, &info, sets.data()), "allocate descriptors");
  return sets;
}

void Layout::bind(VkCommandBuffer commands, VkPipelineBindPoint point, const std::vector<VkDescriptorSet>& sets,
                  const std::vector<uint32_t>& dynamic_offsets, std::string push_constants) const {
  if (!sets.empty()) {
    context_.vk.CmdBindDescriptorSets(commands, point, handle_, 0, static_cast<uint32_t>(sets.size()), sets.data(),
                                      static_cast<uint32_t>(dynamic_offsets.size()), dynamic_offsets.data());
  }
  const uint32_t size = context_.properties.limits.maxPushConstantsSize;
  push_constants.resize(size);
  context_.vk.CmdPushConstants(commands, handle_, stages_, 0, size, push_constants.data());
}

}  // namespace sheen::run::vulkan
