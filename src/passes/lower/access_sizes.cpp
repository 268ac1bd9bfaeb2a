// Makes lowered loads and stores of scalars that the target cannot access whole. A wide scalar becomes two words. A
// narrow one is cut out of the unit that holds it, and is stored with atomics, since other invocations may be writing
// its neighbours.
#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"
#include "support/error.h"

namespace sheen {
namespace {

class AccessResizer {
 public:
  AccessResizer(Shader& shader, Id id)
      : shader_(shader),
        math_(shader, id),
        access_(memory_access(shader[id])),
        type_(accessed_type(shader, shader[id])),
        scalar_(scalar_type(shader, type_)),
        bytes_(size_in_bytes(shader, scalar_)),
        stored_(shader[id].op == Op::StoreMemory ? shader[id].operand(2) : Id{}) {}

  // These give the loaded value, or none for a store.
  Id in_halves() {
    const Id pair = vector_type(shader_, math_.word_type(), 2);
    for (uint32_t lane = 0; lane < lane_count(shader_, type_); ++lane) move_as(pair, lane, 1);
    return result();
  }

  Id in_units(uint32_t unit_bytes) {
    const uint32_t lanes = lane_count(shader_, type_);
    const uint32_t lanes_in_unit = unit_bytes / bytes_;
    for (uint32_t lane = 0; lane < lanes;) {
      const bool fills_unit = at(lane).alignment >= unit_bytes && lane + lanes_in_unit <= lanes;
      if (fills_unit) {
        move_as(int_type(shader_, 8 * unit_bytes, false), lane, lanes_in_unit);
      } else {
        stored_ ? store_field(lane) : load_field(lane, unit_bytes);
      }
      lane += fills_unit ? lanes_in_unit : 1;
    }
    return result();
  }

 private:
  struct Field {
    MemoryAccess unit;
    Id shift;  // in bits
  };

  MemoryAccess at(uint32_t lane) const { return advanced(access_, lane * bytes_); }
  Id result() { return stored_ ? Id{} : math_.construct(type_, loaded_); }
  Id bits_type() { return int_type(shader_, 8 * bytes_, false); }

  // Some components, as one value of another type.
  void move_as(Id type, uint32_t first, uint32_t lanes) {
    const Id part_type = vector_type(shader_, scalar_, lanes);
    if (stored_) {
      const Id part = math_.tabulate(part_type, [&](uint32_t lane) { return math_.element(stored_, first + lane); });
      emit_access(math_, Op::StoreMemory, {}, at(first), {math_.bitcast(type, part)});
      return;
    }
    const Id part = math_.bitcast(part_type, emit_access(math_, Op::LoadMemory, type, at(first)));
    for (uint32_t lane = 0; lane < lanes; ++lane) loaded_.push_back(math_.element(part, lane));
  }

  // A scalar is aligned to its size, so it lies within one unit.
  Field find_field(uint32_t lane, uint32_t unit_bytes) {
    MemoryAccess unit = at(lane);
    if (unit.alignment >= unit_bytes) return {unit, math_.word(0)};
    unit.alignment = unit_bytes;
    const bool is_global = unit.space == MemorySpace::Global;
    const bool is_known = access_.alignment >= unit_bytes || (!is_global && scalar_bits(shader_, unit.offset) == 0U);
    if (is_known) {
      const uint32_t skipped = (access_.alignment >= unit_bytes ? lane * bytes_ : unit.base) % unit_bytes;
      unit.base -= skipped;
      return {unit, math_.word(8 * skipped)};
    }
    Id address = math_.plus(unit.offset, math_.word(unit.base));
    if (is_global) address = math_.plus(unit.memory, math_.resize(math_.type_of(unit.memory), address, false));
    unit.base = 0;
    unit.offset = math_.word(0);
    (is_global ? unit.memory : unit.offset) =
        math_(Op::BitwiseAnd, {address, math_.integer(address, ~uint64_t{unit_bytes - 1})});
    const Id skipped =
        math_(Op::BitwiseAnd, {math_.resize(math_.word_type(), address, false), math_.word(unit_bytes - 1)});
    return {unit, math_(Op::ShiftLeftLogical, {skipped, math_.word(3)})};
  }

  Id shifted(Op op, Id value, Id count) {
    return scalar_bits(shader_, count) == 0U ? value : math_(op, {value, count});
  }

  void load_field(uint32_t lane, uint32_t unit_bytes) {
    const Field field = find_field(lane, unit_bytes);
    const Id unit = emit_access(math_, Op::LoadMemory, int_type(shader_, 8 * unit_bytes, false), field.unit);
    const Id bits = math_.resize(bits_type(), shifted(Op::ShiftRightLogical, unit, field.shift), false);
    loaded_.push_back(math_.bitcast(scalar_, bits));
  }

  // Atomics work on words, whatever the unit is.
  void store_field(uint32_t lane) {
    const auto [word, shift] = find_field(lane, 4);
    const Id type = math_.word_type();
    const Id element = math_.element(stored_, lane);
    const Id bits = math_.resize(type, math_.bitcast(bits_type(), element), false);
    const Id placed = shifted(Op::ShiftLeftLogical, bits, shift);
    const Id others = math_(Op::Not, {shifted(Op::ShiftLeftLogical, math_.word((1U << 8 * bytes_) - 1), shift)});
    if (word.space == MemorySpace::Scratch) {
      const Id old = emit_access(math_, Op::LoadMemory, type, word);
      emit_access(math_, Op::StoreMemory, {}, word,
                  {math_(Op::BitwiseOr, {math_(Op::BitwiseAnd, {old, others}), placed})});
      return;
    }
    const spv::Scope scope = word.space == MemorySpace::Shared ? spv::Scope::Workgroup : spv::Scope::Device;
    for (const auto& [op, value] : {std::pair(Op::AtomicAnd, others), std::pair(Op::AtomicOr, placed)}) {
      emit_access(math_, Op::AtomicMemory, type, word, {value, math_.word(static_cast<uint32_t>(scope)), math_.word(0)},
                  {atomic_operation_number(op)});
    }
  }

  Shader& shader_;
  Math math_;
  MemoryAccess access_;
  Id type_;
  Id scalar_;
  uint32_t bytes_;  // of one component
  Id stored_;
  SmallVector<Id> loaded_;
};

}  // namespace

bool lower_access_sizes(PassContext& context, Id function, const LoweringOptions::AccessSizes& options) {
  if (options.least_bits != 8 && options.least_bits != 16 && options.least_bits != 32)
    fail("the narrowest access must have 8, 16 or 32 bits, not {}", options.least_bits);
  if (options.most_bits != 32 && options.most_bits != 64)
    fail("the widest access must have 32 or 64 bits, not {}", options.most_bits);
  Shader& shader = context.shader;
  return change_each(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op != Op::LoadMemory && inst.op != Op::StoreMemory) return false;
    const uint32_t width = bit_width(shader, accessed_type(shader, inst));
    if ((mode_bit(memory_access(inst).space) & options.modes) == 0 ||
        (width >= options.least_bits && width <= options.most_bits))
      return false;
    AccessResizer resizer(shader, id);
    const Id value = width > options.most_bits ? resizer.in_halves() : resizer.in_units(options.least_bits / 8);
    value ? shader.replace(id, value) : shader.remove(id);
    return true;
  });
}

}  // namespace sheen
