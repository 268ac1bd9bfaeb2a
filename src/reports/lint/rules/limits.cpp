// What exceeds the limits that Vulkan's specification requires of every device.
#include <map>

#include "analysis/interface.h"
#include "analysis/layout.h"
#include "reports/lint/descriptors.h"
#include "reports/lint/invocation_ids.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

struct Limit {
  std::string_view name;
  std::string_view unit;
  uint32_t at_first;
  uint32_t since_1_4 = at_first;
};

constexpr Limit push_constant_bytes{"maxPushConstantsSize", "bytes of push constants", 128, 256};
constexpr Limit uniform_bytes{"maxUniformBufferRange", "bytes in a uniform buffer", 16384, 65536};
constexpr Limit shared_bytes{"maxComputeSharedMemorySize", "bytes of shared memory", 16384};
constexpr Limit invocations{"maxComputeWorkGroupInvocations", "invocations in a workgroup", 128, 256};
constexpr Limit workgroup_depth{"maxComputeWorkGroupSize[2]", "invocations along z", 64};
constexpr Limit sets{"maxBoundDescriptorSets", "descriptor sets", 4, 7};
constexpr Limit samplers{"maxPerStageDescriptorSamplers", "samplers", 16};
constexpr Limit sampled_images{"maxPerStageDescriptorSampledImages", "sampled images", 16};
constexpr Limit storage_images{"maxPerStageDescriptorStorageImages", "storage images", 4};
constexpr Limit uniform_buffers{"maxPerStageDescriptorUniformBuffers", "uniform buffers", 12, 15};
constexpr Limit storage_buffers{"maxPerStageDescriptorStorageBuffers", "storage buffers", 4};
constexpr Limit input_attachments{"maxPerStageDescriptorInputAttachments", "input attachments", 4};
constexpr Limit vertex_inputs{"maxVertexInputAttributes", "input locations", 16};
constexpr Limit vertex_outputs{"maxVertexOutputComponents / 4", "output locations", 16};
constexpr Limit fragment_inputs{"maxFragmentInputComponents / 4", "input locations", 16};
constexpr Limit color_outputs{"maxColorAttachments", "output locations", 4, 8};

class LimitCheck {
 public:
  LimitCheck(Subject& subject, const TargetEnv& target)
      : subject_(subject), shader_(subject.shader), target_(target), usage_(shader_), interface_(shader_) {
    for (const Id id : shader_.globals) {
      if (shader_[id].has(Trait::Type)) sizes_[id] = size_of(id);
    }
  }

  void check_entry_point(uint32_t entry) {
    const Id entry_point = shader_.entry_points[entry];
    totals_.clear();
    check_descriptors(entry);
    const std::optional<Stage> stage = stage_of(model_of(shader_, entry_point));
    for (const Id id : global_variables(shader_, modes::push_constant | modes::shared)) {
      if (!usage_.is_used_by(id, entry)) continue;
      const uint64_t size = sizes_.get(held_type(shader_, id));
      if (mode_of(shader_, id) == Mode::PushConstant) check(push_constant_bytes, size, id);
      // Shared blocks overlap.
      if (mode_of(shader_, id) == Mode::Workgroup && stage == Stage::Compute)
        has_decoration(shader_, held_type(shader_, id), spv::Decoration::Block) ? check(shared_bytes, size, id)
                                                                                : add(shared_bytes, size, id);
    }
    const Id function = entry_function_of(shader_[entry_point]);
    if (stage == Stage::Compute) {
      const InvocationIds ids(shader_, function);
      check(invocations, ids.workgroup_size(), function);
      check(workgroup_depth, ids.side(2), function);
    }
    if (stage == Stage::Vertex) check_interface(entry_point, vertex_inputs, vertex_outputs);
    if (stage == Stage::Fragment) check_interface(entry_point, fragment_inputs, color_outputs);
  }

 private:
  // Without a layout, it is the least that a device can need.
  uint64_t size_of(Id type) const {
    constexpr uint64_t huge = UINT32_MAX;
    if (is_scalar(shader_, type) || is_pointer(shader_, type)) return first_scalar_size(shader_, type);
    if (shader_.op(type) != Op::TypeStruct) {
      const uint64_t element = sizes_.get(element_type(shader_, type, 0));
      return std::min(
          huge, element_count(shader_, type) * std::max<uint64_t>(element, declared_stride(shader_, type).value_or(0)));
    }
    uint64_t end = 0;
    for (size_t index = 0; const MemberLayout& layout : member_layouts(shader_, type)) {
      const Id member = shader_[type].operand(index++);
      const uint64_t size = matrix_size(shader_, member, layout.matrix).value_or(sizes_.get(member));
      end = std::max(end, (layout.offset ? *layout.offset : end) + size);
    }
    return std::min(huge, end);
  }

  uint32_t guaranteed(const Limit& limit) const { return target_.vulkan_minor >= 4 ? limit.since_1_4 : limit.at_first; }

  void check(const Limit& limit, uint64_t needed, Id at) {
    if (needed <= guaranteed(limit)) return;
    subject_.report(Rule::VulkanLimits, at,
                    formatted("this takes the shader to {} {}, but Vulkan guarantees only {} ({})", needed, limit.unit,
                              guaranteed(limit), limit.name));
  }

  // The variable that passes the limit is reported.
  void add(const Limit& limit, uint64_t amount, Id at) {
    uint64_t& total = totals_[limit.name];
    if (total <= guaranteed(limit)) check(limit, total + amount, at);
    total += amount;
  }

  void check_descriptors(uint32_t entry) {
    using enum DescriptorKind;
    std::vector<Descriptor> descriptors = used_descriptors(shader_, usage_, entry);
    std::ranges::sort(descriptors, {}, [](const Descriptor& one) { return std::pair(one.binding, one.variable); });
    const auto aliases = std::ranges::unique(descriptors, {}, &Descriptor::binding);
    descriptors.erase(aliases.begin(), aliases.end());
    for (const auto& [variable, kind, binding] : descriptors) {
      const Id type = held_type(shader_, variable);
      const uint32_t count = is_array(shader_, type) ? element_count(shader_, type) : 1;
      if (kind == Sampler || kind == CombinedImageSampler) add(samplers, count, variable);
      if (kind == CombinedImageSampler || kind == SampledImage || kind == UniformTexelBuffer)
        add(sampled_images, count, variable);
      if (kind == StorageImage || kind == StorageTexelBuffer) add(storage_images, count, variable);
      if (kind == StorageBuffer) add(storage_buffers, count, variable);
      if (kind == InputAttachment) add(input_attachments, count, variable);
      if (kind != UniformBuffer) continue;
      add(uniform_buffers, count, variable);
      check(uniform_bytes, sizes_.get(without_array_levels(shader_, type)), variable);
    }
    if (!descriptors.empty()) check(sets, uint64_t{descriptors.back().binding.first} + 1, descriptors.back().variable);
  }

  void check_interface(Id entry_point, const Limit& inputs, const Limit& outputs) {
    for (const Id variable : interface_of(shader_[entry_point])) {
      const Mode mode = mode_of(shader_, variable);
      if (shader_.op(variable) != Op::Variable || (mode != Mode::Input && mode != Mode::Output)) continue;
      uint64_t end = 0;
      for (const InterfacePlace& place : interface_.scalars(variable)) {
        if (place.kind == InterfacePlace::Kind::Location)
          end = std::max(end, uint64_t{place.number} + place.offset + 1);
      }
      check(mode == Mode::Input ? inputs : outputs, end, variable);
    }
  }

  Subject& subject_;
  const Shader& shader_;
  const TargetEnv& target_;
  Usage usage_;
  Interface interface_;
  SideTable<uint64_t> sizes_;  // of types, in bytes
  std::map<std::string_view, uint64_t> totals_;
};

}  // namespace

void check_limits(Subject& subject, const TargetEnv& target) {
  if (!subject.wants(Rule::VulkanLimits)) return;
  LimitCheck check(subject, target);
  for (uint32_t entry = 0; entry < subject.shader.entry_points.size(); ++entry) check.check_entry_point(entry);
}

}  // namespace sheen::linting
