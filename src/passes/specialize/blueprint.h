// Specialisation copies a shader, folding as it goes and never looking at what that makes dead. So its cost follows
// what survives, and the original can serve many threads.
#pragma once

#include "passes/specialize/values.h"

namespace sheen {

// What a copy needs to know of a shader beforehand. The shader must outlive it, and not change.
struct Blueprint {
  explicit Blueprint(Shader& original);

  const Shader& shader;
  std::vector<SettableConstant> settable;
  std::vector<Id> roots;  // the globals that are kept although no code uses them
  SideTable<bool> is_nominal;
  SideTable<uint32_t> places_from_end;  // among the globals; 0 for anything else
  // The labels that an exit names, other than the last exit of one of their own blocks.
  SideTable<bool> has_early_exit;
  Flags float_mode;  // for conversions among the constants
};

struct Specialized {
  Shader shader;
  bool changed = false;  // whether a constant was fixed or folded
};

// Throws if the values make a type or the workgroup size invalid. The first `reserved_ids` ids of the copy are removed
// instructions, so that ids of the original cannot be mistaken for its own.
Specialized specialize(const Blueprint& blueprint, std::span<const SpecBits> values, Unset unset,
                       uint32_t reserved_ids = 0);

// With every constant as it is. The copy lies densely, in the order in which it will be read.
Shader copy_of(Shader& shader, uint32_t reserved_ids = 0);

// As passes. On progress, every earlier id is that of a removed instruction.
bool freeze_spec_constants(Shader& shader);
bool fold_spec_constants(Shader& shader);

}  // namespace sheen
