// Debug information that the Weak trait does not cover (docs/debug-information.md).
#pragma once

#include "ir/shader.h"
#include "ir/strings.h"

namespace sheen {

inline constexpr std::string_view debug_set_prefix = "NonSemantic.Shader.DebugInfo.";

inline bool is_debug_import(const Inst& inst) {
  return inst.op == Op::ExtInstImport && string_in(inst.literals()).starts_with(debug_set_prefix);
}

// What later revisions of the set add has no Op of its own.
inline bool is_debug_info(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  return inst.has(Trait::Weak) || (is_ext_inst(inst.op) && is_debug_import(shader[inst.operand(0)]));
}

}  // namespace sheen
