#include "passes/edit/repairs.h"

#include "analysis/memory.h"
#include "ir/walk.h"

namespace sheen {

// A deref comes after its base, so one walk carries a mode down chains of any depth.
bool fixup_deref_modes(Shader& shader, Id function) {
  return change_each(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (!is_access_chain(inst.op) && (inst.op != Op::CopyObject || shader.op(inst.type) != Op::TypePointer))
      return false;
    const Mode mode = mode_of(shader, inst.operand(0));
    if (mode == mode_of_type(shader, inst.type)) return false;
    inst.type = pointer_type(shader, mode, pointee_type(shader, inst.type));
    return true;
  });
}

bool fixup_deref_modes(Shader& shader) {
  bool progress = false;
  for (const Id function : shader.functions) progress |= fixup_deref_modes(shader, function);
  return progress;
}

}  // namespace sheen
