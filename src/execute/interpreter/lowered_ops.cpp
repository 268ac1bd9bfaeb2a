// The ops that lowerings make. A descriptor is the number of its region, and a Register lies in rows like a variable.
#include <map>

#include "analysis/interface.h"
#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"
#include "ir/lowered.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

// in[0] is the variable's address, and in[1] the element. Region 0 is empty.
void find_descriptor(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t first = group.row(step.in[0])[lane];
    const uint64_t element = group.row(step.in[1])[lane];
    group.row(step.result)[lane] =
        element < group.workgroup->region_at(first).array_length ? region_number(first) + element : 0;
  }
  group.undefined[step.result] = group.undefined[step.in[1]];
}

uint64_t address_of_descriptor(uint64_t descriptor) {
  return descriptor < region_number(~uint64_t{0}) ? address_of_region(descriptor) : 0;
}

void describe_buffer(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = address_of_descriptor(group.row(step.in[0])[lane]);
    group.row(step.result)[lane] = step.op == Op::BufferSize ? group.workgroup->region_at(address).size : address;
  }
  group.undefined[step.result] = group.undefined[step.in[0]];
}

// One component of an access. In its steps, in[0] is the memory and in[1] the offset.
struct Component {
  MemoryAccess access;
  uint32_t skipped = 0;  // the bytes of the components before it
  uint32_t size = 0;
  uint32_t words = 0;  // of a variable in rows
};

uint64_t offset_of(const Subgroup& group, const Step& step, uint32_t lane) {
  const auto& component = step.get<Component>();
  const auto start = static_cast<uint32_t>(group.row(step.in[1])[lane] + component.access.base);
  const bool is_claimed = component.access.space != MemorySpace::Global && !has_lane(group.undefined[step.in[1]], lane);
  if (is_claimed && start % component.access.alignment != 0 && group.workgroup->checks == Checks::Report)
    fault(group, step, lane, formatted("offset {} lacks its alignment of {}", start, component.access.alignment));
  return static_cast<uint32_t>(start + component.skipped);
}

void compute_address(Subgroup& group, const Step& step) {
  const bool has_descriptor = step.get<Component>().access.space <= MemorySpace::Storage;
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t memory = group.row(step.in[0])[lane];
    group.row(step.result)[lane] =
        (has_descriptor ? address_of_descriptor(memory) : memory) + offset_of(group, step, lane);
  }
  group.undefined[step.result] = group.undefined[step.in[0]] | group.undefined[step.in[1]];
}

// For a variable in rows, a word to each. in[0] is its first row, and in[2] the value if this is a store.
void access_words(Subgroup& group, const Step& step) {
  const auto& component = step.get<Component>();
  const bool writes = step.op == Op::StoreMemory;
  const Mask lost = check_use(group, step, group.undefined[step.in[1]], writes ? Use::WriteAddress : Use::ReadAddress);
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t offset = offset_of(group, step, lane);
    if (offset + component.size > uint64_t{4} * component.words) {
      const bool defined = out_of_bounds(group, step, Mode::Function, {lane, stray_bit}, writes);
      if (!writes) group.set(step.result, lane, 0, defined);
      continue;
    }
    const Row first = step.in[0] + static_cast<Row>(offset / 4);
    const uint32_t words = component.size == 8 ? 2 : 1;
    const uint64_t shift = words == 2 ? 0 : offset % 4 * 8;
    const uint64_t mask = low_mask(uint64_t{8} * component.size) << shift;
    uint64_t bits = group.row(first)[lane] | (words == 2 ? group.row(first + 1)[lane] << 32 : 0);
    if (!writes) {
      group.set(step.result, lane, (bits & mask) >> shift, !has_lane(group.undefined_in(first, words) | lost, lane));
      continue;
    }
    bits = (bits & ~mask) | (group.row(step.in[2])[lane] << shift & mask);
    // Only whole words are known to be undefined.
    const bool defined = component.size < 4 || !has_lane(group.undefined[step.in[2]], lane);
    for (uint32_t word = 0; word < words; ++word)
      group.set(first + word, lane, bits >> 32 * word & low_mask(32), defined);
  }
}

Mode mode_of_space(MemorySpace space) {
  constexpr Mode modes[] = {Mode::Uniform, Mode::StorageBuffer, Mode::PhysicalStorageBuffer, Mode::PushConstant,
                            Mode::Workgroup};
  return modes[static_cast<size_t>(space)];
}

// Each component is in bounds, or not, on its own.
void decode_access(Decoder& decoder, const Inst& inst, Id id) {
  const Shader& shader = decoder.shader;
  const MemoryAccess access = memory_access(inst);
  const Id whole = accessed_type(shader, inst);
  const Id type = scalar_type(shader, whole);
  const Row value = inst.op == Op::LoadMemory ? decoder.define(id) : decoder.row(inst.operand(2));
  const Row offset = decoder.row(access.offset);
  decoder.program.has_offsets = true;
  for (uint32_t lane = 0; lane < lane_count(shader, whole); ++lane) {
    Component component{access, lane * decoder.types[type].size, decoder.types[type].size};
    if (access.space >= MemorySpace::Scratch) {
      component.words = decoder.types[held_type(shader, access.memory)].rows;
      decoder.emit(access_words, value + lane, 1, {decoder.deref(access.memory).fixed_row, offset, value + lane},
                   decoder.keep(component));
      continue;
    }
    const Target target{decoder.allocate(1), mode_of_space(access.space)};
    decoder.emit(compute_address, target.address, 1, {decoder.row(access.memory), offset}, decoder.keep(component));
    if (inst.op == Op::LoadMemory) emit_load(decoder, value + lane, target, type);
    if (inst.op == Op::StoreMemory) emit_store(decoder, target, value + lane, type);
    if (inst.op != Op::AtomicMemory) continue;
    const Row comparator = inst.operands().size() > 5 ? decoder.row(inst.operand(5)) : zero_row;
    emit_atomic(decoder, id, {atomic_operation(inst), target, whole, inst.operand(4), value, comparator});
  }
}

// The rows of a variable that an access can start at. In its step, in[0] is the vertex and in[1] the offset.
struct InterfaceRows {
  std::map<uint64_t, Row> by_offset;  // for vertex 0
  uint32_t vertices = 1;
  uint32_t rows_per_vertex = 0;
};

void find_interface_row(Subgroup& group, const Step& step) {
  const auto& rows = step.get<InterfaceRows>();
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t vertex = group.row(step.in[0])[lane];
    const auto found = rows.by_offset.find(group.row(step.in[1])[lane]);
    const bool exists = found != rows.by_offset.end() && vertex < rows.vertices;
    group.row(step.result)[lane] = exists ? found->second + vertex * rows.rows_per_vertex : stray_bit;
  }
  group.undefined[step.result] = group.undefined[step.in[0]] | group.undefined[step.in[1]];
}

void decode_interface_access(Decoder& decoder, const Inst& inst, Id id) {
  const Interface& interface = decoder.interface();
  const Id variable = inst.operand(0);
  InterfaceRows rows{.rows_per_vertex = decoder.types[interface.type_of(variable)].rows};
  if (interface.is_per_vertex(variable)) rows.vertices = decoder.types[held_type(decoder.shader, variable)].count;
  const bool is_built_in = in_family(inst.op, Family::LoweredBuiltIn);
  Row row = decoder.deref(variable).fixed_row;
  for (const InterfacePlace& place : interface.scalars(variable)) {
    if (place.component == inst.literal(1) && (!is_built_in || place.number == inst.literal(0)))
      rows.by_offset[place.number + place.offset - inst.literal(0)] = row;
    ++row;
  }
  const Target target{decoder.allocate(1), mode_of(decoder.shader, variable)};
  decoder.emit(find_interface_row, target.address, 1, {decoder.row(inst.operand(1)), decoder.row(inst.operand(2))},
               decoder.keep(std::move(rows)));
  if (inst.type) {
    emit_load(decoder, decoder.define(id), target, inst.type);
  } else {
    emit_store(decoder, target, decoder.row(inst.operand(3)), decoder.shader.type_of(inst.operand(3)));
  }
}

void write_register(Subgroup& group, const Step& step) { group.copy(step.result, step.in[0], step.rows, group.active); }

void decode_register_write(Decoder& decoder, const Inst& inst) {
  const Row target = decoder.deref(inst.operand(0)).fixed_row;
  const Row value = decoder.row(inst.operand(1));
  const uint32_t rows = decoder.rows_of(inst.operand(1));
  if (inst.literals().empty()) decoder.emit(write_register, target, rows, {value});
  for (const uint32_t lane : LanesOf{inst.literals().empty() ? 0 : inst.literal(0)})
    decoder.emit(write_register, target + lane, 1, {value + lane});
}

}  // namespace

bool decode_lowered(Decoder& decoder, const Operation& operation) {
  if (!is_lowered(operation.op)) return false;
  const Inst& inst = decoder.shader[operation.id];
  if (is_memory_access(inst.op)) {
    decode_access(decoder, inst, operation.id);
  } else if (is_interface_access(inst.op)) {
    decode_interface_access(decoder, inst, operation.id);
  } else if (inst.op == Op::Register) {
    decode_memory(decoder, {operation.id, Op::Variable, inst.type});
  } else if (inst.op == Op::ReadRegister) {
    emit_load(decoder, decoder.define(operation.id), inst.operand(0), inst.type);
  } else if (inst.op == Op::WriteRegister) {
    decode_register_write(decoder, inst);
  } else {
    decoder.emit_simple(inst.op == Op::BufferDescriptor ? find_descriptor : describe_buffer, operation);
  }
  return true;
}

}  // namespace sheen::run::cpu
