// What kind of memory or descriptor a variable is, and where it is bound.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ir/types.h"
#include "sheen/lowering.h"

namespace sheen {

// The one member of Modes that a variable, or a pointer of unknown origin, belongs to.
Modes mode_bit(const Shader& shader, Id root);
std::vector<Id> global_variables(const Shader& shader, Modes chosen);

// Up to InputAttachment, these have the numbers of VkDescriptorType.
enum class DescriptorKind : uint8_t {
  Sampler,
  CombinedImageSampler,
  SampledImage,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  UniformBuffer,
  StorageBuffer,
  UniformBufferDynamic,  // only a host says so
  StorageBufferDynamic,
  InputAttachment,
  AccelerationStructure,
  Tensor,
  Heap,
  AtomicCounter,  // only OpenGL has these two
  LooseUniform,
};

// Of a variable that holds this type, or arrays of it. None if it is no resource.
std::optional<DescriptorKind> descriptor_kind(const Shader& shader, Mode mode, Id type);

struct DescriptorNames {
  std::string_view word;    // such as "storage_buffer"
  std::string_view phrase;  // such as "a storage buffer"
};
DescriptorNames names_of(DescriptorKind kind);

// The set and the binding. One that is missing counts as 0.
std::pair<uint32_t, uint32_t> binding_of(const Shader& shader, Id variable);

}  // namespace sheen
