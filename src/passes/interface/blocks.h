// The passes that change blocks of memory: where they are, their layout and their members (docs/guide/interfaces.md).
// They take any IR, as those of descriptors.h do.
#pragma once

#include "passes/interface/packing.h"
#include "passes/interface/sites.h"
#include "passes/interface/variable_uses.h"

namespace sheen {

struct PushConstantsToBuffer {
  uint32_t set = 0;
  std::optional<uint32_t> binding;           // by default, the one after the set's highest
  PackingRule layout = PackingRule::Std140;  // only the members that break its rules move
};
bool push_constants_to_buffer(PassContext& context, PushConstantsToBuffer options);

struct BufferToPushConstants {
  uint32_t set = 0;
  uint32_t binding = 0;
  PackingRule layout = PackingRule::Keep;
  uint32_t most_bytes = 128;
  bool uniform_indices = false;  // the caller knows that all invocations index its arrays alike, as Vulkan then wants
};
// It does nothing if no resource is at that binding.
bool buffer_to_push_constants(PassContext& context, BufferToPushConstants options);

struct StructPacking {
  std::string name;
  PackingRule layout = PackingRule::Std430;
};
bool pack_struct(PassContext& context, const StructPacking& options);

struct DeadMembers {
  bool storage_buffers = false;  // their members too, and not only those of uniform buffers and push constants
  bool empty_structs = false;    // rather than keep one member of a struct that nothing uses
};
// The other members keep their offsets.
bool remove_dead_members(PassContext& context, DeadMembers options);

struct DeadComponents {
  Modes modes = modes::input;
  bool between_stages = false;  // not only vertex inputs and fragment outputs; the other stage then has to match
};
// Removes the last elements of arrays, and the last members of structs, that no code reaches.
bool remove_dead_components(PassContext& context, DeadComponents options);

// For a variable that holds the same values as before in another place or layout. Loads and stores convert, so that the
// rest of the code keeps its types.
void redirect_converting(Shader& shader, const VariableUse& use, Id variable, Ids indices);

// Puts OpenGL's uniforms outside blocks into one uniform buffer, in the order of their locations.
bool gather_loose_uniforms(PassContext& context, BindingSlot slot);

}  // namespace sheen
