#pragma once

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "reports/reflect/usage.h"

namespace sheen::linting {

struct Descriptor {
  Id variable;
  DescriptorKind kind;
  std::pair<uint32_t, uint32_t> binding;  // after the set
};

// Those that the code of an entry point uses. Vulkan asks nothing of the others.
inline std::vector<Descriptor> used_descriptors(const Shader& shader, const Usage& usage, uint32_t entry) {
  std::vector<Descriptor> descriptors;
  for (const Id id : global_variables(shader, modes::uniform | modes::storage | modes::handle)) {
    const std::optional<DescriptorKind> kind = descriptor_kind(shader, mode_of(shader, id), held_type(shader, id));
    if (kind && *kind < DescriptorKind::Heap && usage.is_used_by(id, entry) &&
        has_decoration(shader, id, spv::Decoration::Binding))
      descriptors.push_back({id, *kind, binding_of(shader, id)});
  }
  return descriptors;
}

// Whether one descriptor can serve variables of both kinds. A combined one serves its image and its sampler too.
inline bool can_share_binding(DescriptorKind first, DescriptorKind second) {
  return first == second || std::max(first, second) <= DescriptorKind::SampledImage;
}

}  // namespace sheen::linting
