// What a compute shader asks of whoever dispatches it.
#pragma once

#include <optional>

#include "analysis/resources.h"
#include "execute/device/device.h"
#include "ir/shader.h"

namespace sheen::run {

// The EntryPoint with the source's name and stage. Throws a CompileError if there is none.
Id requested_entry_point(const Shader& shader, const ComputeShader& source);

struct Resource {
  Id variable;
  Id type;  // of one descriptor: a block, an image or a sampler
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::StorageBuffer;  // never a dynamic one
  Id array;                                             // the type, if it is an array of descriptors
};

class Reflection {
 public:
  // Throws a CompileError if the module lacks the entry point, and Unsupported for resources that no device takes.
  explicit Reflection(const ComputeShader& source, bool takes_scenes = false);

  Id function() const { return function_; }
  std::span<const SpecConstant> constants() const { return constants_; }
  // The variable must be one of `resources`.
  const Resource& resource_of(Id variable) const {
    return *std::ranges::find(resources, variable, &Resource::variable);
  }
  // Of a scalar integer constant, as it is specialised.
  uint32_t value_of(Id constant) const;
  std::array<uint32_t, 3> workgroup_size() const;
  // With no padding beyond what scalars need, so a device may use more.
  uint64_t shared_bytes() const;
  // 1 for a run-time array.
  uint32_t descriptor_count(const Resource& resource) const;
  // The TypeImage of an image, combined image and sampler, or texel buffer.
  const Inst& image_type(const Resource& resource) const;
  // For messages: "'name' (set 0, binding 1)".
  std::string describe(const Resource& resource) const;

  Shader shader;
  std::vector<Resource> resources;  // those that the entry point uses
  Id push_constants;                // the block's type, if the entry point uses it

 private:
  void add_resource(Id variable, bool takes_scenes);

  std::vector<SpecConstant> constants_;
  Id function_;
  std::vector<Id> shared_types_;
  mutable SideTable<std::optional<uint32_t>> values_;
};

// Such as "a storage buffer".
inline std::string_view describe(DescriptorKind kind) { return names_of(kind).phrase; }

}  // namespace sheen::run
