#pragma once

#include "execute/vulkan/layout.h"
#include "link/drawing.h"

namespace sheen::test {

// A graphics pipeline on a Vulkan device. Nothing is culled, blended or clipped by depth.
class Renderer {
 public:
  // It can draw any Drawing that differs from `like` only in its seed.
  Renderer(const run::vulkan::Context& context, std::span<const std::string> modules, const Drawing& like);

  void draw(Drawing& drawing) const;

 private:
  void make_render_pass(const Drawing& like);
  void make_pipeline(const std::vector<VkPipelineShaderStageCreateInfo>& stages, const Drawing& like);

  const run::vulkan::Context& context_;
  run::vulkan::Layout layout_;
  VkShaderStageFlags stages_ = 0;
  VkRenderPass pass_{};
  VkPipeline pipeline_{};
  run::vulkan::Cleanups owner_;
};

}  // namespace sheen::test
