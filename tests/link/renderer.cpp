#include "link/renderer.h"

#include "execute/vulkan/resources.h"

// The product needs none of the functions that draw.
#define VK(name) reinterpret_cast<PFN_vk##name>(context_.find_function(context_.instance, "vk" #name))

namespace sheen::test {
namespace {

using namespace run::vulkan;

std::vector<Layout::Slot> slots_of(const Drawing& drawing) {
  std::vector<Layout::Slot> slots;
  for (const run::Binding& binding : drawing.work.bindings) {
    slots.push_back(
        {binding.set, binding.binding, descriptor_type(binding.kind), static_cast<uint32_t>(binding.elements.size())});
  }
  for (const auto& [index, input] : drawing.input_attachments)
    slots.push_back({input.set, input.binding, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1});
  return slots;
}

VkShaderStageFlagBits stage_bit(uint32_t model) {
  if (model == static_cast<uint32_t>(spv::ExecutionModel::TaskEXT)) return VK_SHADER_STAGE_TASK_BIT_EXT;
  if (model == static_cast<uint32_t>(spv::ExecutionModel::MeshEXT)) return VK_SHADER_STAGE_MESH_BIT_EXT;
  return static_cast<VkShaderStageFlagBits>(1U << model);
}

VkFormat wide_format(run::Numeric numeric) {
  if (numeric == run::Numeric::Sfloat) return VK_FORMAT_R32G32B32A32_SFLOAT;
  return numeric == run::Numeric::Sint ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT;
}

template <class Thing>
uint32_t count_of(const std::vector<Thing>& things) {
  return static_cast<uint32_t>(things.size());
}

}  // namespace

Renderer::Renderer(const Context& context, std::span<const std::string> modules, const Drawing& like)
    : context_(context), layout_(context, slots_of(like), VK_SHADER_STAGE_ALL) {
  std::deque<run::ComputeShader> shaders;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const std::string& module : modules) {
    const run::ComputeShader& shader = shaders.emplace_back(shader_of(module));
    stages_ |= stage_bit(shader.execution_model);
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage_bit(shader.execution_model),
                      .module = context.make(context.vk.CreateShaderModule, context.vk.DestroyShaderModule,
                                             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                              .codeSize = module.size(),
                                              .pCode = shader.words.data()},
                                             "load the shader", owner_),
                      .pName = shader.entry_point.c_str()});
  }
  if (!(stages_ & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT))) fail("it has no vertex or mesh shader");
  make_render_pass(like);
  make_pipeline(stages, like);
}

// The attachments are the depth, the targets and then the inputs.
void Renderer::make_render_pass(const Drawing& like) {
  constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](std::vector<VkAttachmentReference>& references, uint32_t index, VkFormat format) {
    references.resize(index, {VK_ATTACHMENT_UNUSED});
    references.push_back({count_of(attachments), general});
    attachments.push_back(
        {.format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .initialLayout = general, .finalLayout = general});
  };
  std::vector<VkAttachmentReference> depth;
  std::vector<VkAttachmentReference> targets;
  std::vector<VkAttachmentReference> inputs;
  attach(depth, 0, VK_FORMAT_D32_SFLOAT);
  for (const auto& [location, target] : like.targets)
    attach(targets, location, wide_format(target.image.format.numeric));
  for (const auto& [index, input] : like.input_attachments)
    attach(inputs, index, wide_format(input.image.format.numeric));
  const VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = count_of(targets),
                                     .pColorAttachments = targets.data(),
                                     .pDepthStencilAttachment = depth.data()};
  pass_ = context_.make(VK(CreateRenderPass), VK(DestroyRenderPass),
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .attachmentCount = count_of(attachments),
                         .pAttachments = attachments.data(),
                         .subpassCount = 1,
                         .pSubpasses = &subpass},
                        "make a render pass", owner_);
}

void Renderer::make_pipeline(const std::vector<VkPipelineShaderStageCreateInfo>& stages, const Drawing& like) {
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const auto& [location, numeric] : like.attributes)
    attributes.push_back({location, 0, wide_format(numeric), 16 * location});
  const VkVertexInputBindingDescription binding{0, vertex_size};
  const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                      nullptr,
                                                      0,
                                                      1,
                                                      &binding,
                                                      count_of(attributes),
                                                      attributes.data()};
  VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
  if (like.corners > 1)
    assembly.topology = like.corners == 2 ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  if (stages_ & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = like.corners};
  const VkViewport viewport{0, 0, picture_size, picture_size, 0, 0.9F};
  const VkRect2D scissor{{}, {picture_size, picture_size}};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .depthClampEnable = true, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, nullptr, 0, true, true, VK_COMPARE_OP_ALWAYS};
  std::vector<VkPipelineColorBlendAttachmentState> targets;
  for (const auto& [location, target] : like.targets) {
    targets.resize(location);
    targets.push_back({.colorWriteMask = target.channels});
  }
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = count_of(targets),
                                                  .pAttachments = targets.data()};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          nullptr,
                                          0,
                                          count_of(stages),
                                          stages.data(),
                                          &vertices,
                                          &assembly,
                                          &patches,
                                          &view,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          nullptr,
                                          layout_.handle(),
                                          pass_};
  check(VK(CreateGraphicsPipelines)(context_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
        "compile the pipeline");
  owner_.add([this] { context_.vk.DestroyPipeline(context_.device, pipeline_, nullptr); });
}

void Renderer::draw(Drawing& drawing) const {
  Resources resources(context_, drawing.work);
  Cleanups owner;
  const std::vector<VkDescriptorSet> sets = layout_.allocate_sets(owner);
  for (const run::Binding& binding : drawing.work.bindings) resources.write_descriptors(binding, sets[binding.set]);
  std::vector views{resources.add_attachment(drawing.depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)};
  for (const auto& [location, target] : drawing.targets)
    views.push_back(resources.add_attachment(target.image, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
  for (const auto& [index, input] : drawing.input_attachments) {
    views.push_back(resources.add_attachment(input.image, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT));
    const VkDescriptorImageInfo image{VK_NULL_HANDLE, views.back(), VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, sets[input.set], input.binding, 0, 1,
        VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,    &image};
    context_.vk.UpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
  }
  VkFramebuffer framebuffer = context_.make(VK(CreateFramebuffer), VK(DestroyFramebuffer),
                                            {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_,
                                             count_of(views), views.data(), picture_size, picture_size, 1},
                                            "make a framebuffer", owner);
  VkBuffer vertices = resources.add_buffer(drawing.vertices);
  resources.upload();
  context_.execute([&](VkCommandBuffer commands) {
    const VkRenderPassBeginInfo begin{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer, {{}, {picture_size, picture_size}}};
    VK(CmdBeginRenderPass)(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    context_.vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    layout_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sets, {}, resources.push_constants());
    if (stages_ & VK_SHADER_STAGE_MESH_BIT_EXT) {
      VK(CmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    } else {
      const VkDeviceSize start = 0;
      VK(CmdBindVertexBuffers)(commands, 0, 1, &vertices, &start);
      VK(CmdDraw)(commands, drawing.vertex_count, 1, 0, 0);
    }
    VK(CmdEndRenderPass)(commands);
  });
  resources.download();
}

}  // namespace sheen::test

#undef VK
