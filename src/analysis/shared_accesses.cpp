#include "analysis/shared_accesses.h"

#include "analysis/interface.h"
#include "ir/control_flow.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

bool others_can_change(const Shader& shader, MemoryModel& memory, Id deref) {
  switch (mode_of(shader, deref)) {
    case Mode::Function:
    case Mode::Private:
    case Mode::Input:
    case Mode::RayPayloadKHR:
    case Mode::IncomingRayPayloadKHR:
    case Mode::CallableDataKHR:
    case Mode::IncomingCallableDataKHR:
    case Mode::HitAttributeKHR: return false;
    case Mode::Output: return shares_outputs(shader);
    default: return !memory.root(deref).immutable;
  }
}

}  // namespace

SharedAccesses shared_accesses(const Shader& shader, MemoryModel& memory, const Inst& inst) {
  if (!inst.has(Trait::Reads | Trait::Writes) || inst.has(Trait::Terminator)) return {};
  const auto is_shared = [&](size_t pointer) {
    return others_can_change(shader, memory, shader.resolve(inst.operand(pointer)));
  };
  switch (inst.op) {
    case Op::Load: return {.reads = is_shared(0)};
    case Op::Store: return {.writes = is_shared(0)};
    case Op::CopyMemory: return {.reads = is_shared(1), .writes = is_shared(0)};
    default: return {.reads = inst.has(Trait::Reads), .writes = inst.has(Trait::Writes)};
  }
}

SharedAccesses shared_accesses_from(const Shader& shader, MemoryModel& memory, Id first) {
  constexpr size_t longest_search = 256;
  SharedAccesses sum;
  SmallVector<Id> pending{first};
  for (size_t seen = 0; !pending.empty() && !sum.writes;) {
    const Inst& inst = shader[take_last(pending)];
    if (inst.op == Op::Block) continue;
    if (!inst.has(Trait::Weak) && ++seen > longest_search) return {.reads = true, .writes = true};
    sum |= shared_accesses(shader, memory, inst);
    pending.push_back(inst.next);
    if (!inst.has(Trait::Construct)) continue;
    for (const Id block : blocks_of(inst)) pending.push_back(shader[block].next);
  }
  return sum;
}

}  // namespace sheen
