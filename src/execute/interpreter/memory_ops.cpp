// Variables, loads and stores. In these steps in[0] is the pointer, in[1] the value to store and in[2] the Mode.
#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"

namespace sheen::run::cpu {
namespace {

Mode mode_of_step(const Step& step) { return static_cast<Mode>(step.in[2]); }

bool is_row_address(const Subgroup& group, uint64_t address, uint32_t rows) {
  return address > undefined_row && address < stray_bit && address + rows <= group.undefined.size();
}

void clear_lane(Subgroup& group, const Step& step, uint32_t lane, bool defined) {
  for (uint32_t offset = 0; offset < step.rows; ++offset) group.set(step.result + offset, lane, 0, defined);
}

void store_fixed(Subgroup& group, const Step& step) { group.copy(step.result, step.in[1], step.rows, group.active); }

void load_rows(Subgroup& group, const Step& step) {
  const Mask lost = check_use(group, step, group.undefined[step.in[0]], Use::ReadAddress);
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = group.row(step.in[0])[lane];
    if (is_row_address(group, address, step.rows))
      group.copy_lane(step.result, lane, static_cast<Row>(address), lane, step.rows);
    else
      clear_lane(group, step, lane, out_of_bounds(group, step, Mode::Function, {lane, address}, false));
  }
  for (const uint32_t lane : LanesOf{lost}) clear_lane(group, step, lane, false);
}

void store_rows(Subgroup& group, const Step& step) {
  check_use(group, step, group.undefined[step.in[0]], Use::WriteAddress);
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = group.row(step.in[0])[lane];
    if (is_row_address(group, address, step.rows))
      group.copy_lane(static_cast<Row>(address), lane, step.in[1], lane, step.rows);
    else
      out_of_bounds(group, step, Mode::Function, {lane, address}, true);
  }
}

// in[3] is the number of rows in each handle. Both rows of a combined image and sampler name the same descriptor.
void load_handles(Subgroup& group, const Step& step) {
  for (uint32_t offset = 0; offset < step.rows; ++offset) {
    group.copy(step.result + offset, step.in[0], 1);
    for (const uint32_t lane : LanesOf{group.active})
      group.row(step.result + offset)[lane] += address_of_region(offset / step.in[3]);
  }
}

struct Footprint {
  std::vector<Field> fields;
  uint64_t extent = 0;
};

void load_bytes(Subgroup& group, const Step& step) {
  const auto& [fields, extent] = step.get<Footprint>();
  const Mask lost = check_use(group, step, group.undefined[step.in[0]], Use::ReadAddress);
  group.set_undefined(step.result, step.rows, lost);
  const Workgroup& workgroup = *group.workgroup;
  const uint64_t* addresses = group.row(step.in[0]);
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = addresses[lane];
    const Region* region = workgroup.region_holding(address, extent);
    if (region == nullptr) [[unlikely]] {
      const bool defined = out_of_bounds(group, step, mode_of_step(step), {lane, address, extent}, false);
      clear_lane(group, step, lane, defined && !has_lane(lost, lane));
      continue;
    }
    const char* bytes = region->bytes + offset_in_region(address);
    Row row = step.result;
    for (const Field& field : fields) {
      group.row(row)[lane] = read_bits(bytes + field.offset, field.size);
      if (region->shadow != nullptr && !watch_read(group, step, *region, {lane, address + field.offset, field.size}))
        group.undefined[row] |= lane_bit(lane);
      ++row;
    }
  }
}

void store_bytes(Subgroup& group, const Step& step) {
  const auto& [fields, extent] = step.get<Footprint>();
  check_use(group, step, group.undefined[step.in[0]] & ~group.helpers, Use::WriteAddress);
  if (mode_of_step(step) != Mode::Workgroup)
    check_use(group, step, group.undefined_in(step.in[1], step.rows), Use::VisibleWrite);
  const Workgroup& workgroup = *group.workgroup;
  const uint64_t* addresses = group.row(step.in[0]);
  for (const uint32_t lane : LanesOf{group.writers()}) {
    const uint64_t address = addresses[lane];
    const Region* region = workgroup.region_holding(address, extent);
    if (region == nullptr) [[unlikely]] {
      out_of_bounds(group, step, mode_of_step(step), {lane, address, extent}, true);
      continue;
    }
    char* bytes = region->bytes + offset_in_region(address);
    Row row = step.in[1];
    for (const Field& field : fields) {
      const uint64_t bits = group.row(row)[lane];
      if (region->shadow != nullptr) {
        watch_write(group, step, *region, {lane, address + field.offset, field.size},
                    written_kind(!has_lane(group.undefined[row], lane), field.is_float, field.size),
                    bits != read_bits(bytes + field.offset, field.size));
      }
      write_bits(bytes + field.offset, field.size, bits);
      ++row;
    }
  }
}

const Footprint* footprint_of(Decoder& decoder, MatrixLayout matrix, Id type) {
  if (decoder.shader.contents(type).any(Content::Handle | Content::Unsized))
    decoder.unsupported("images, samplers or run-time arrays as values in memory");
  Footprint footprint{decoder.types.fields(type, matrix)};
  for (const Field& field : footprint.fields) {
    footprint.extent = std::max(footprint.extent, field.offset + field.size);
    decoder.program.smallest_access = std::min<uint32_t>(decoder.program.smallest_access, field.size);
  }
  return decoder.keep(std::move(footprint));
}

uint32_t rows_in_handle(const Decoder& decoder, Id type) {
  const bool is_array = decoder.shader.op(type) == Op::TypeArray;
  return std::max(decoder.types[is_array ? decoder.shader[type].operand(0) : type].rows, 1U);
}

}  // namespace

void emit_initialiser(Decoder& decoder, Id variable) {
  const Inst& inst = decoder.shader[variable];
  const Row first = decoder.deref(variable).fixed_row;
  const uint32_t rows = decoder.types[pointee_type(decoder.shader, inst.type)].rows;
  if (inst.operands().empty())
    decoder.emit_fill(first, rows, 0, false);
  else
    decoder.emit_moves({{first, decoder.row(inst.operand(0)), rows}});
}

void emit_load(Decoder& decoder, Row result, Id pointer, Id type) {
  const Deref deref = decoder.deref(pointer);
  if (deref.fixed_row != 0)
    decoder.emit_moves({{result, deref.fixed_row, decoder.types[type].rows}});
  else
    emit_load(decoder, result, {decoder.row(pointer), mode_of(decoder.shader, pointer), deref.matrix}, type);
}

void emit_load(Decoder& decoder, Row result, const Target& source, Id type) {
  const uint32_t rows = decoder.types[type].rows;
  const std::array<uint32_t, 4> in{source.address, 0, static_cast<uint32_t>(source.mode),
                                   rows_in_handle(decoder, type)};
  if (lies_in_rows(source.mode))
    decoder.emit(load_rows, result, rows, in);
  else if (source.mode == Mode::UniformConstant && decoder.shader.contents(type).any(Content::Handle))
    decoder.emit(load_handles, result, rows, in);
  else
    decoder.emit(load_bytes, result, rows, in, footprint_of(decoder, source.matrix, type));
}

void emit_store(Decoder& decoder, Id pointer, Row value, Id type) {
  const Deref deref = decoder.deref(pointer);
  if (deref.fixed_row != 0)
    decoder.emit(store_fixed, deref.fixed_row, decoder.types[type].rows, {0, value});
  else
    emit_store(decoder, {decoder.row(pointer), mode_of(decoder.shader, pointer), deref.matrix}, value, type);
}

void emit_store(Decoder& decoder, const Target& target, Row value, Id type) {
  const uint32_t rows = decoder.types[type].rows;
  const std::array<uint32_t, 4> in{target.address, value, static_cast<uint32_t>(target.mode)};
  if (lies_in_rows(target.mode))
    decoder.emit(store_rows, 0, rows, in);
  else
    decoder.emit(store_bytes, 0, rows, in, footprint_of(decoder, target.matrix, type));
}

bool decode_memory(Decoder& decoder, const Operation& operation) {
  const Shader& shader = decoder.shader;
  const std::span<const Id> operands = operation.operands;
  switch (operation.op) {
    case Op::Variable:
      decoder.deref(operation.id).fixed_row =
          decoder.allocate(decoder.types[pointee_type(shader, operation.type)].rows);
      emit_initialiser(decoder, operation.id);
      break;
    case Op::Load: emit_load(decoder, decoder.define(operation.id), operands[0], operation.type); break;
    case Op::Store: emit_store(decoder, operands[0], decoder.row(operands[1]), shader.type_of(operands[1])); break;
    case Op::CopyMemory: {
      const Id type = held_type(shader, operands[0]);
      const Row value = decoder.allocate(decoder.types[type].rows);
      emit_load(decoder, value, operands[1], type);
      emit_store(decoder, operands[0], value, type);
      break;
    }
    default: return false;
  }
  return true;
}

}  // namespace sheen::run::cpu
