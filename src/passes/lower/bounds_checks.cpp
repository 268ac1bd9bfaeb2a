// Puts each access at an offset under an if that tests it against the size of its memory. Outside, a load or an atomic
// gives zero and nothing is written.
#include "ir/lowered.h"
#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

Id size_of(Math& math, const MemoryAccess& access) {
  if (access.space <= MemorySpace::Storage) return math.typed(Op::BufferSize, math.word_type(), {access.memory});
  const Inst& words = math.shader()[held_type(math.shader(), access.memory)];
  const Id count = math.resize(math.word_type(), words.operand(1), false);
  return math.times(count, math.word(4));
}

void guard(Shader& shader, Id id) {
  const Inst& inst = shader[id];
  const MemoryAccess access = memory_access(inst);
  const Id type = accessed_type(shader, inst);
  Math math(shader, id);
  const Id size = size_of(math, access);
  const Id start = math.plus(access.offset, math.word(access.base));
  const Id room = math(Op::ISub, {size, math(Op::UMin, {size, start})});
  const Id branch = math.make_if(math(Op::UGreaterThanEqual, {room, math.word(size_in_bytes(shader, type))}));
  const Id result = inst.type ? math.param(type) : Id{};

  math.move_to(then_block(shader[branch]));
  const Id checked = math.copy(id);
  shader[checked].literals()[3] = (access.qualifiers | MemoryQualifier::InBounds).bits();
  math.exit(branch, Ids(&checked, result ? 1 : 0));
  math.move_to(else_block(shader[branch]));
  const Id zero = constant_of(shader, type, 0);
  math.exit(branch, Ids(&zero, result ? 1 : 0));
  result ? shader.replace(id, result) : shader.remove(id);
}

}  // namespace

bool lower_bounds_checks(PassContext& context, Id function, const LoweringOptions::BoundsChecks& options) {
  Shader& shader = context.shader;
  const Modes sized = options.modes & ~(modes::push_constant | modes::physical);
  return change_each(shader, function, [&](Id id) {
    if (!is_memory_access(shader.op(id))) return false;
    const MemoryAccess access = memory_access(shader[id]);
    if ((mode_bit(access.space) & sized) == 0 || access.qualifiers.any(MemoryQualifier::InBounds)) return false;
    if (access.space > MemorySpace::Storage && shader.op(held_type(shader, access.memory)) != Op::TypeArray)
      return false;
    guard(shader, id);
    return true;
  });
}

}  // namespace sheen
