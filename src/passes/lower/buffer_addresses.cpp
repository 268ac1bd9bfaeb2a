// Turns accesses through a buffer's descriptor into accesses at its 64-bit address.
#include "ir/lowered.h"
#include "ir/walk.h"
#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"

namespace sheen {

bool lower_buffer_addresses(PassContext& context, Id function) {
  Shader& shader = context.shader;
  return change_each(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (!is_memory_access(inst.op) || memory_access(inst).space > MemorySpace::Storage) return false;
    inst.operand(0) = Math(shader, id).typed(Op::BufferAddress, int_type(shader, 64, false), {inst.operand(0)});
    inst.literals()[0] = static_cast<uint32_t>(MemorySpace::Global);
    return true;
  });
}

}  // namespace sheen
