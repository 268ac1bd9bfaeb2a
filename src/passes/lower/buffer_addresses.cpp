// Turns accesses through a buffer's descriptor into accesses at its 64-bit address. In the flat format the offset is
// added to that address, and to a physical pointer's too.
#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"

namespace sheen {

bool lower_buffer_addresses(PassContext& context, Id function, const LoweringOptions::BufferAddresses& options) {
  Shader& shader = context.shader;
  return change_each(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (!is_memory_access(inst.op)) return false;
    MemoryAccess access = memory_access(inst);
    if (access.space > MemorySpace::Global || (mode_bit(access.space) & options.modes) == 0) return false;
    const bool flattens = options.format == LoweringOptions::BufferAddresses::Format::Flat &&
                          (access.base != 0 || scalar_bits(shader, access.offset) != 0U);
    if (access.space == MemorySpace::Global && !flattens) return false;

    Math math(shader, id);
    const Id address_type = int_type(shader, 64, false);
    if (access.space != MemorySpace::Global)
      access.memory = math.typed(Op::BufferAddress, address_type, {access.memory});
    access.space = MemorySpace::Global;
    if (flattens) {
      const Id offset = math.plus(access.offset, math.word(access.base));
      access.memory = math.plus(access.memory, math.resize(address_type, offset, false));
      access.offset = math.word(0);
      access.base = 0;
    }
    inst.operand(0) = access.memory;
    inst.operand(1) = access.offset;
    std::ranges::copy(std::array{static_cast<uint32_t>(access.space), access.base}, inst.literals().begin());
    return true;
  });
}

}  // namespace sheen
