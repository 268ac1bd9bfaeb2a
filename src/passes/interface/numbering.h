// The passes that give descriptors, inputs and outputs other numbers (docs/guide/interfaces.md). They take any IR and
// change only decorations. Those that take numbers from the caller refuse to make two things of one entry point
// overlap.
#pragma once

#include "passes/interface/sites.h"

namespace sheen {

struct DescriptorSetMove {
  uint32_t from = 0;
  uint32_t to = 0;
};
// This one lets descriptors overlap, as spirv-opt's does.
bool switch_descriptor_set(PassContext& context, DescriptorSetMove move);

// It is for the resource with this name if there is one, and else for all that are at `from`.
struct BindingRule {
  std::string name;
  BindingSlot from;
  BindingSlot to;
  bool is_whole_set = false;  // the bindings stay
};
// A rule for a name beats one for a binding, which beats one for a set.
bool remap_bindings(PassContext& context, const std::vector<BindingRule>& rules);

struct BindingShift {
  int32_t by = 0;
  int32_t sets_by = 0;
  std::optional<uint32_t> set;        // only the descriptors in this one
  std::vector<DescriptorKind> kinds;  // only these, unless it is empty
};
bool shift_bindings(PassContext& context, const BindingShift& shift);

struct BindingCompaction {
  bool sets = false;  // number the sets without gaps too
};
bool compact_bindings(PassContext& context, BindingCompaction options);

struct ConflictResolution {
  bool keep_aliases = false;  // descriptors of one kind at one binding stay together
  bool unused = true;         // also separate those that no entry point uses
};
bool resolve_binding_conflicts(PassContext& context, ConflictResolution options);

// Moves each of `variables` to its slot and reports it. Throws a CompileError, before it moves any, if two that an
// entry point uses would come to share a binding.
bool move_descriptors(PassContext& context, std::span<const Id> variables, std::span<const BindingSlot> slots);

// It is for the variable or block member with this name if there is one, and else for what starts at `from`.
struct LocationRule {
  std::string name;
  Modes mode = modes::input;
  uint32_t from = 0;
  uint32_t to = 0;
};
bool remap_locations(PassContext& context, const std::vector<LocationRule>& rules);

struct LocationShift {
  int32_t by = 0;
  Modes modes = modes::input | modes::output;
};
bool shift_locations(PassContext& context, LocationShift shift);

struct LocationCompaction {
  Modes modes = modes::input | modes::output;
};
bool compact_locations(PassContext& context, LocationCompaction options);

}  // namespace sheen
