// Debug information that the Weak trait does not cover (docs/reference/optimisation.md).
#pragma once

#include "ir/shader.h"
#include "ir/strings.h"

namespace sheen {

inline constexpr std::string_view debug_set = "NonSemantic.Shader.DebugInfo.100";
inline constexpr std::string_view debug_set_prefix = "NonSemantic.Shader.DebugInfo.";
// The IR has the ops of the newer set for both. A shader that imports this one is written with it.
inline constexpr std::string_view older_debug_set = "OpenCL.DebugInfo.100";

inline bool is_debug_import(const Inst& inst) {
  if (inst.op != Op::ExtInstImport) return false;
  const std::string_view name = string_in(inst.literals());
  return name.starts_with(debug_set_prefix) || name == older_debug_set;
}

// What later revisions of the set add has no Op of its own.
inline bool is_debug_info(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  return inst.has(Trait::Weak) || (is_ext_inst(inst.op) && is_debug_import(shader[inst.operand(0)]));
}

}  // namespace sheen
