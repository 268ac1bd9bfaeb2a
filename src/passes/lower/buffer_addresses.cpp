// Turns accesses through a buffer's descriptor into accesses at its 64-bit address.
#include "ir/lowered.h"
#include "ir/walk.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/math.h"

namespace sheen {

bool lower_buffer_addresses(PassContext& context, Id function) {
  Shader& shader = context.shader;
  bool progress = false;
  for_each_in_function(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (!is_memory_access(inst.op) || memory_access(inst).space > MemorySpace::Storage) return;
    inst.operand(0) = Math(shader, id).typed(Op::BufferAddress, int_type(shader, 64, false), {inst.operand(0)});
    inst.literals()[0] = static_cast<uint32_t>(MemorySpace::Global);
    progress = true;
  });
  return progress;
}

}  // namespace sheen
