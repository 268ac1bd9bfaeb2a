#pragma once

#include "analysis/resources.h"

namespace sheen {

// What Vulkan asks for when this array of descriptors has an index that is not uniform.
inline spv::Capability non_uniform_capability(const Shader& shader, Id variable) {
  using spv::Capability;
  switch (descriptor_kind(shader, mode_of(shader, variable), held_type(shader, variable))
              .value_or(DescriptorKind::Sampler)) {
    case DescriptorKind::StorageBuffer: return Capability::StorageBufferArrayNonUniformIndexing;
    case DescriptorKind::UniformBuffer: return Capability::UniformBufferArrayNonUniformIndexing;
    case DescriptorKind::AccelerationStructure: return Capability::ShaderNonUniform;
    case DescriptorKind::StorageTexelBuffer: return Capability::StorageTexelBufferArrayNonUniformIndexing;
    case DescriptorKind::UniformTexelBuffer: return Capability::UniformTexelBufferArrayNonUniformIndexing;
    case DescriptorKind::InputAttachment: return Capability::InputAttachmentArrayNonUniformIndexing;
    case DescriptorKind::StorageImage: return Capability::StorageImageArrayNonUniformIndexing;
    default: return Capability::SampledImageArrayNonUniformIndexing;
  }
}

}  // namespace sheen
