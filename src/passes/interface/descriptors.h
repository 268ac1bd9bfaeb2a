// The passes that change what descriptors a shader has (docs/guide/interfaces.md). They take any IR: where a resource
// is passed to a function or held in a local variable, they inline or promote that first (variable_uses.h).
#pragma once

#include "passes/interface/sites.h"

namespace sheen {

// Where each new sampler goes. By default it shares the image's binding, so that a combined descriptor still serves.
struct SamplerSplit {
  std::optional<uint32_t> set;
  int32_t shift = 0;
};
bool split_samplers(PassContext& context, SamplerSplit options);

// Makes a descriptor for each pair of an image and a sampler that the code uses together, and removes the samplers.
bool combine_samplers(PassContext& context);
// Turns the images at these bindings into combined ones, whose sampler replaces any that is at the same binding.
bool images_to_combined(PassContext& context, const std::vector<BindingSlot>& slots);

struct DescriptorSplit {
  bool arrays = true;
  bool structs = true;
  bool make_room = true;      // move later bindings up, rather than let the parts land on them
  bool keep_unsized = false;  // leave an array whose length is not known, rather than refuse it
};
// The parts take consecutive bindings. Those that nothing uses are not declared.
bool split_descriptors(PassContext& context, DescriptorSplit options);
// Turns each run-time index into an array of descriptors of a known length into a switch over constant ones.
bool switch_on_descriptor_indices(PassContext& context);

// Declares a member or element of a variable as a variable, `binding_offset` bindings after it.
Id declare_descriptor_part(Shader& shader, Id variable, uint32_t index, uint32_t binding_offset);
// For OpenGL: splits the uniforms that are structs with samplers inside, or arrays of them, and reports nothing.
void split_mixed_uniforms(PassContext& context);

}  // namespace sheen
