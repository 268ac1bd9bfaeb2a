#include "execute/device/rules.h"

#include "execute/interpreter/program.h"
#include "ir/annotations.h"
#include "ir/types.h"

namespace sheen::run {
namespace {

bool can_stand_for(DescriptorKind bound, DescriptorKind used) {
  switch (bound) {
    case DescriptorKind::CombinedImageSampler: return used <= DescriptorKind::SampledImage;
    case DescriptorKind::UniformBufferDynamic: return used == DescriptorKind::UniformBuffer;
    case DescriptorKind::StorageBufferDynamic: return used == DescriptorKind::StorageBuffer;
    default: return bound == used;
  }
}

void check_is_bound(const Reflection& reflection, const Resource& used, const Binding* bound) {
  if (bound == nullptr) fail("the shader uses {}, but nothing is bound there", reflection.describe(used));
  if (!can_stand_for(bound->kind, used.kind)) {
    fail("the shader uses {} as {}, but it is bound as {}", reflection.describe(used), describe(used.kind),
         describe(bound->kind));
  }
  if (const uint32_t count = reflection.descriptor_count(used); bound->elements.size() < count)
    fail("{} is an array of {}, but has only {} bound", reflection.describe(used), count, bound->elements.size());
}

void check_buffer_range(const Binding& binding, const Descriptor& descriptor, const Limits& limits) {
  const std::string buffer = formatted("the buffer at set {}, binding {}", binding.set, binding.binding);
  const size_t size = descriptor.memory->size();
  if (size == 0) fail("{} is empty", buffer);
  if (is_image(binding.kind)) return;
  if (descriptor.range != whole_size && descriptor.start() + descriptor.range > size)
    fail("{} has {} bytes, but its range ends at {}", buffer, size, descriptor.start() + descriptor.range);

  Limits::Buffers allowed = limits.storage_buffers;
  uint64_t unit = 1;
  if (can_stand_for(binding.kind, DescriptorKind::UniformBuffer)) allowed = limits.uniform_buffers;
  if (binding.kind == DescriptorKind::UniformTexelBuffer || binding.kind == DescriptorKind::StorageTexelBuffer) {
    allowed = limits.texel_buffers;
    unit = descriptor.format.size;
    if (descriptor.range != whole_size && descriptor.range % unit != 0)
      fail("the range of {} ends inside a texel, each of which takes {} bytes", buffer, unit);
  }
  if (descriptor.offset % allowed.alignment != 0 || descriptor.dynamic_offset % allowed.alignment != 0)
    fail<Unsupported>("the device needs offsets into {} to be multiples of {}", buffer, allowed.alignment);
  if (descriptor.size() > allowed.range * unit)
    fail<Unsupported>("the device binds at most {} bytes of {}, not {}", allowed.range * unit, buffer,
                      descriptor.size());
}

void check_push_constants(const Reflection& reflection, const Memory& given, const Limits& limits) {
  require_at_most(given.size(), limits.push_constant_bytes, "bytes of push constants");
  if (!reflection.push_constants) return;
  require_at_most(cpu::specialised_size(reflection.shader, reflection.push_constants, reflection.constants()),
                  limits.push_constant_bytes, "bytes of push constants");
  if (given.empty()) fail("the shader uses push constants, but none are given");
}

void check_constant_sizes(const Reflection& reflection) {
  const Shader& shader = reflection.shader;
  for (const SpecConstant& given : reflection.constants()) {
    for (const Id id : shader.globals) {
      if (decoration_value(shader, id, spv::Decoration::SpecId) != given.id) continue;
      const uint32_t size = is_bool(shader, shader.type_of(id)) ? 4 : bit_width(shader, shader.type_of(id)) / 8;
      if (given.size != size)
        fail("specialisation constant {} has {} bytes, but is given {}", given.id, size, given.size);
    }
  }
}

}  // namespace

void require_at_most(uint64_t count, uint32_t most, std::string_view things) {
  if (count > most) fail<Unsupported>("the device takes at most {} {}, not {}", most, things, count);
}

void check_rules(const Reflection& reflection, const Dispatch& work, const Device& device) {
  const Limits limits = device.limits();
  for (const Resource& used : reflection.resources) check_is_bound(reflection, used, work.find(used.set, used.binding));
  for (const Binding& binding : work.bindings) {
    require_at_most(uint64_t{binding.set} + 1, limits.descriptor_sets, "descriptor sets");
    if (binding.kind == DescriptorKind::Sampler) continue;
    for (const Descriptor& descriptor : binding.elements) {
      if (descriptor.memory != nullptr) check_buffer_range(binding, descriptor, limits);
    }
  }
  check_push_constants(reflection, work.push_constants, limits);
  check_constant_sizes(reflection);
  check_image_rules(reflection, work, device);
}

}  // namespace sheen::run
