// Making and comparing pointers.
#include "execute/interpreter/decoder.h"
#include "execute/interpreter/kernels.h"
#include "execute/interpreter/workgroup.h"
#include "ir/annotations.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

// An index is valid if adding `bias` brings it below `limit`.
struct ChainIndex {
  Row row;
  uint32_t width;
  uint64_t stride;
  uint64_t limit;
  uint64_t bias = 0;
};

struct ChainDetails {
  uint64_t offset = 0;
  std::vector<ChainIndex> indices;
};

// For an array without a length. It keeps an address from wandering into the next region.
uint64_t open_limit(uint64_t stride) { return address_of_region(1) / 16 / std::max<uint64_t>(stride, 1); }

void follow_chain(Subgroup& group, const Step& step) {
  const auto& chain = step.get<ChainDetails>();
  const uint32_t lanes = group.lanes;
  const uint64_t offset = chain.offset;
  const uint64_t* base = group.row(step.in[0]);
  uint64_t* result = group.row(step.result);
  for (uint32_t lane = 0; lane < lanes; ++lane) result[lane] = base[lane] + offset;
  Mask undefined = group.undefined[step.in[0]];
  for (const ChainIndex index : chain.indices) {
    const uint64_t* values = group.row(index.row);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const auto value = static_cast<uint64_t>(sign_extend(values[lane], index.width));
      result[lane] = value + index.bias < index.limit ? result[lane] + value * index.stride : result[lane] | stray_bit;
    }
    undefined |= group.undefined[index.row];
  }
  group.undefined[step.result] = undefined;
}

void choose_descriptor(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t base = group.row(step.in[0])[lane];
    const uint64_t index = group.row(step.in[1])[lane];
    const bool exists = index < group.workgroup->region_at(base).array_length;
    group.row(step.result)[lane] = exists ? base + address_of_region(index) : base | stray_bit;
  }
  group.undefined[step.result] = group.undefined[step.in[0]] | group.undefined[step.in[1]];
}

// in[2] is the array's offset, and in[3] its stride.
void measure_array(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = group.row(step.in[0])[lane];
    const uint64_t size = group.workgroup->region_at(address).size;
    group.set(step.result, lane, (size - std::min(size, offset_in_region(address) + step.in[2])) / step.in[3],
              address < stray_bit && !has_lane(group.undefined[step.in[0]], lane));
  }
}

// in[2] is the result's width, and in[3] the stride.
void subtract_pointers(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const auto bytes = static_cast<int64_t>(group.row(step.in[0])[lane] - group.row(step.in[1])[lane]);
    group.row(step.result)[lane] = static_cast<uint64_t>(bytes / int64_t{step.in[3]}) & low_mask(step.in[2]);
  }
  group.undefined[step.result] = group.undefined[step.in[0]] | group.undefined[step.in[1]];
}

// From one object to the next, for a pointer into an array.
uint32_t pointer_stride(const Decoder& decoder, Id pointer_type) {
  const Mode mode = mode_of_type(decoder.shader, pointer_type);
  const TypeInfo& pointee = decoder.types[pointee_type(decoder.shader, pointer_type)];
  if (lies_in_rows(mode)) return std::max(pointee.rows, 1U);
  // Either all of an entry point's shared variables are blocks, or none is.
  const bool has_layout =
      mode != Mode::Workgroup || std::ranges::any_of(decoder.program.globals, &Global::is_shared_block);
  const uint32_t declared = decoder.types[pointer_type].stride;
  return has_layout && declared != 0 ? declared : std::max(pointee.size, 1U);
}

bool is_descriptor_array(const Shader& shader, Mode mode, Id type) {
  if (!is_array(shader, type)) return false;
  const Id element = without_array_levels(shader, type);
  return mode == Mode::UniformConstant || ((mode == Mode::Uniform || mode == Mode::StorageBuffer) &&
                                           (has_decoration(shader, element, spv::Decoration::Block) ||
                                            has_decoration(shader, element, spv::Decoration::BufferBlock)));
}

void decode_chain(Decoder& decoder, const Operation& operation) {
  const Shader& shader = decoder.shader;
  const Id base = operation.operands[0];
  const Mode mode = mode_of(shader, base);
  const bool in_rows = lies_in_rows(mode);
  Id type = held_type(shader, base);
  std::span<const Id> indices = operation.operands.subspan(1);
  MatrixLayout matrix = decoder.deref(base).matrix;
  ChainDetails chain;
  std::optional<Row> start;
  // Unchecked, an index runs on into whatever follows its array, as on a GPU.
  const bool bounds_indices = in_rows || decoder.program.options.checks != Checks::Off;

  if (operation.op == Op::PtrAccessChain || operation.op == Op::InBoundsPtrAccessChain) {
    const uint64_t stride = pointer_stride(decoder, shader.type_of(base));
    const uint64_t limit = open_limit(stride);
    chain.indices.push_back({decoder.row(indices[0]), decoder.type_of(indices[0]).width, stride, 2 * limit, limit});
    indices = indices.subspan(1);
  }
  if (!indices.empty() && is_descriptor_array(shader, mode, type)) {
    type = shader[type].operand(0);
    if (is_descriptor_array(shader, mode, type)) decoder.unsupported("arrays of arrays of descriptors");
    start = decoder.allocate(1);
    decoder.emit(choose_descriptor, *start, 1, {decoder.row(base), decoder.row(indices[0])});
    indices = indices.subspan(1);
  }
  for (const Id index : indices) {
    const TypeInfo& info = decoder.types[type];
    const std::optional<uint64_t> known = decoder.known(index);
    if (shader.op(type) == Op::TypeStruct) {
      const Member& member = info.members[*known];
      chain.offset += in_rows ? member.row : member.offset;
      matrix = member.matrix;
      type = shader[type].operand(*known);
      continue;
    }
    const uint64_t stride = in_rows ? decoder.types.element_row(type, 1) : decoder.types.element_stride(type, matrix);
    const uint64_t limit = info.count != 0 && bounds_indices ? info.count : open_limit(stride);
    if (known && *known < std::min(limit, sign_bit(decoder.type_of(index).width)))
      chain.offset += *known * stride;
    else
      chain.indices.push_back({decoder.row(index), decoder.type_of(index).width, stride, limit});
    type = shader[type].operand(0);
  }

  const Row fixed = decoder.deref(base).fixed_row;
  if (fixed != 0 && chain.indices.empty()) {
    decoder.deref(operation.id).fixed_row = fixed + static_cast<Row>(chain.offset);
    return;
  }
  decoder.deref(operation.id).matrix = matrix;
  if (fixed != 0) {
    chain.offset += fixed;
    start = zero_row;
  }
  if (!start) start = decoder.row(base);
  if (chain.offset == 0 && chain.indices.empty())
    decoder.place(operation.id, *start);
  else
    decoder.emit(follow_chain, decoder.define(operation.id), 1, {*start}, decoder.keep(std::move(chain)));
}

void decode_as_integers(Decoder& decoder, const Operation& operation, Op op) {
  const uint8_t width = decoder.type_of(operation.operands[0]).width;
  const Componentwise details{.width = width, .b_width = width, .result_width = decoder.types[operation.type].width};
  decoder.emit_simple(run_componentwise, operation, decoder.keep(details)).op = op;
}

}  // namespace

bool decode_pointer(Decoder& decoder, const Operation& operation) {
  const Shader& shader = decoder.shader;
  switch (operation.op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: decode_chain(decoder, operation); break;
    case Op::ArrayLength: {
      const Id block = held_type(shader, operation.operands[0]);
      Step& step = decoder.emit_simple(measure_array, operation);
      step.in[2] = decoder.types[block].members[operation.literals[0]].offset;
      step.in[3] = std::max(decoder.types[shader[block].operand(operation.literals[0])].stride, 1U);
      break;
    }
    case Op::PtrDiff: {
      Step& step = decoder.emit_simple(subtract_pointers, operation);
      step.in[2] = decoder.types[operation.type].width;
      step.in[3] = pointer_stride(decoder, shader.type_of(operation.operands[0]));
      break;
    }
    case Op::PtrEqual: decode_as_integers(decoder, operation, Op::IEqual); break;
    case Op::PtrNotEqual: decode_as_integers(decoder, operation, Op::INotEqual); break;
    case Op::ConvertPtrToU:
    case Op::ConvertUToPtr: decode_as_integers(decoder, operation, Op::UConvert); break;
    default: return false;
  }
  return true;
}

}  // namespace sheen::run::cpu
