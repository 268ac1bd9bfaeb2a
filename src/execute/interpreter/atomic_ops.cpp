// Atomics and barriers.
#include <atomic>

#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"
#include "ir/eval/evaluate.h"

namespace sheen::run::cpu {
namespace {

// In the step, in[0] is the pointer, in[1] the value and in[2] the comparator.
struct Atomic {
  Mode mode;
  uint32_t size;
  bool is_float;
  bool acquires;
};

Op combining_op(Op atomic) {
  switch (atomic) {
    case Op::AtomicISub: return Op::ISub;
    case Op::AtomicSMin: return Op::SMin;
    case Op::AtomicUMin: return Op::UMin;
    case Op::AtomicSMax: return Op::SMax;
    case Op::AtomicUMax: return Op::UMax;
    case Op::AtomicAnd: return Op::BitwiseAnd;
    case Op::AtomicOr: return Op::BitwiseOr;
    case Op::AtomicXor: return Op::BitwiseXor;
    case Op::AtomicFMinEXT: return Op::NMin;
    case Op::AtomicFMaxEXT: return Op::NMax;
    case Op::AtomicFAddEXT: return Op::FAdd;
    default: return Op::IAdd;
  }
}

uint64_t updated_value(const Subgroup& group, const Step& step, uint32_t lane, uint64_t old) {
  const auto& atomic = step.get<Atomic>();
  const uint32_t width = 8 * atomic.size;
  const uint64_t value = group.row(step.in[1])[lane];
  switch (step.op) {
    case Op::AtomicLoad: return old;
    case Op::AtomicStore:
    case Op::AtomicExchange: return value;
    case Op::AtomicCompareExchange:
    case Op::AtomicCompareExchangeWeak: return old == group.row(step.in[2])[lane] ? value : old;
    case Op::AtomicIIncrement: return (old + 1) & low_mask(width);
    case Op::AtomicIDecrement: return (old - 1) & low_mask(width);
    default: return evaluate_lane(combining_op(step.op), atomic.is_float, {old, value, 0, 0, width, width, width}).bits;
  }
}

template <class Word>
uint64_t update_word(const Subgroup& group, const Step& step, uint32_t lane, char* bytes) {
  if (reinterpret_cast<uintptr_t>(bytes) % sizeof(Word) != 0) fault(group, step, lane, "an atomic is misaligned");
  const std::atomic_ref<Word> word(*static_cast<Word*>(static_cast<void*>(bytes)));
  Word old = word.load();
  while (step.op != Op::AtomicLoad &&
         !word.compare_exchange_weak(old, static_cast<Word>(updated_value(group, step, lane, old)))) {
  }
  return old;
}

void run_atomic_lane(Subgroup& group, const Step& step, uint32_t lane) {
  const auto& atomic = step.get<Atomic>();
  const Access access{lane, group.row(step.in[0])[lane], atomic.size, true};
  const Region* region = group.workgroup->region_holding(access.address, access.size);
  if (region == nullptr) {
    group.set(step.result, lane, 0, out_of_bounds(group, step, atomic.mode, access, step.op != Op::AtomicLoad));
    return;
  }
  const bool watched = region->shadow != nullptr;
  const bool was_defined = !watched || step.op == Op::AtomicStore || watch_read(group, step, *region, access);
  char* bytes = region->bytes + offset_in_region(access.address);
  uint64_t old = 0;
  if (atomic.size == 2) old = update_word<uint16_t>(group, step, lane, bytes);
  if (atomic.size == 4) old = update_word<uint32_t>(group, step, lane, bytes);
  if (atomic.size == 8) old = update_word<uint64_t>(group, step, lane, bytes);
  group.set(step.result, lane, old, was_defined);
  if (!watched || step.op == Op::AtomicLoad) return;
  const bool defined = (was_defined || step.op == Op::AtomicExchange) &&
                       !has_lane(group.undefined[step.in[1]] | group.undefined[step.in[2]], lane);
  watch_write(group, step, *region, access, written_kind(defined, atomic.is_float, atomic.size),
              old != updated_value(group, step, lane, old));
}

void run_atomic(Subgroup& group, const Step& step) {
  const auto& atomic = step.get<Atomic>();
  check_use(group, step, group.undefined[step.in[0]], Use::WriteAddress);
  if (atomic.mode != Mode::Workgroup)
    check_use(group, step, group.undefined[step.in[1]] | group.undefined[step.in[2]], Use::VisibleWrite);
  group.undefined[step.result] = every_lane;
  const uint64_t rotation = group.workgroup->variation();
  for (uint32_t turn = 0; turn < group.lanes; ++turn) {
    const auto lane = static_cast<uint32_t>((turn ^ rotation) & (group.lanes - 1));
    if (has_lane(group.writers(), lane)) run_atomic_lane(group, step, lane);
  }
  group.used_atomic = true;
  if (atomic.acquires) group.acquired = ++group.workgroup->clock;
}

// A fence orders other invocations' accesses only by way of an atomic.
void memory_barrier(Subgroup& group, const Step& /*step*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (group.used_atomic) group.acquired = ++group.workgroup->clock;
}

void subgroup_barrier(Subgroup& group, const Step& /*step*/) { group.synchronised = ++group.workgroup->clock; }
void workgroup_barrier(Subgroup& group, const Step& /*step*/) { group.state = Subgroup::State::AtBarrier; }

void decode_update(Decoder& decoder, const Operation& operation) {
  const Shader& shader = decoder.shader;
  const std::span<const Id> operands = operation.operands;
  const Target target{decoder.row(operands[0]), mode_of(shader, operands[0])};
  const Row value = operands.size() > 3 ? decoder.row(operands[operands.size() > 4 ? 4 : 3]) : zero_row;
  const Row comparator = operands.size() > 5 ? decoder.row(operands[5]) : zero_row;
  emit_atomic(decoder, operation.id,
              {operation.op, target, held_type(shader, operands[0]), operands[2], value, comparator});
}

}  // namespace

void emit_atomic(Decoder& decoder, Id result, const AtomicUpdate& update) {
  const Mode mode = update.target.mode;
  const TypeInfo& type = decoder.types[update.type];
  if (lies_in_rows(mode) || type.rows != 1 || type.width < 16)
    decoder.unsupported("atomics on vectors, bytes or an invocation's own variables");
  decoder.program.smallest_access = std::min(decoder.program.smallest_access, type.size);

  constexpr auto acquiring =
      static_cast<uint64_t>(spv::MemorySemanticsMask::Acquire | spv::MemorySemanticsMask::AcquireRelease |
                            spv::MemorySemanticsMask::SequentiallyConsistent);
  const Atomic atomic{mode, type.size, type.is_float, (decoder.known(update.semantics).value_or(0) & acquiring) != 0};
  const std::array<uint32_t, 4> in{update.target.address, update.value, update.comparator};
  decoder.emit(run_atomic, decoder.place(result, decoder.allocate(1)), 1, in, decoder.keep(atomic)).op = update.op;
}

bool decode_atomic(Decoder& decoder, const Operation& operation) {
  const Op op = operation.op;
  if (is_atomic(op)) {
    decode_update(decoder, operation);
  } else if (op == Op::MemoryBarrier) {
    decoder.emit(memory_barrier);
  } else if (op == Op::ControlBarrier) {
    const bool within_subgroup = decoder.known(operation.operands[0]) == static_cast<uint64_t>(spv::Scope::Subgroup);
    decoder.emit(within_subgroup ? subgroup_barrier : workgroup_barrier);
  } else {
    return false;
  }
  return true;
}

}  // namespace sheen::run::cpu
