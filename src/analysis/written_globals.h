#pragma once

#include "ir/annotations.h"
#include "ir/debug_info.h"

namespace sheen {

// Whether a global is written out although no code uses it.
inline bool is_written_unused(const Shader& shader, Id global) {
  const Inst& inst = shader[global];
  if (inst.has(Trait::Constant)) return has_any_decoration(shader, global);  // a SpecId, or the workgroup size
  if (inst.op == Op::DebugInlinedAt) return false;
  return inst.has(Trait::Weak | Trait::Unlisted) || inst.op == Op::Variable || is_debug_import(inst);
}

}  // namespace sheen
