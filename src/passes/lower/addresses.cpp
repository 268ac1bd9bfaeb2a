#include "passes/lower/addresses.h"

#include <algorithm>
#include <ranges>

#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/lower/escapes.h"
#include "passes/lower/split_params.h"

namespace sheen {
namespace {

using Access = spv::MemoryAccessMask;

bool has_base(const Shader& shader, Id pointer) {
  const Inst& inst = shader[pointer];
  return derives_pointer(inst.op) || (inst.op == Op::Bitcast && is_pointer_value(shader, inst.operand(0)) &&
                                      mode_of(shader, pointer) == Mode::PhysicalStorageBuffer);
}

uint32_t lowest_bit(uint32_t number) { return number == 0 ? 1U << 31 : number & (0 - number); }

// What stands for a value in memory.
Id stored_type(Shader& shader, Id type) {
  const Id word = word_type(shader);
  if (is_bool(shader, type)) return vector_type(shader, word, lane_count(shader, type));
  if (!is_pointer(shader, type)) return type;
  return shader.contents(type).any(Content::PhysicalPointer) ? int_type(shader, 64, false)
                                                             : vector_type(shader, word, 2);
}

MemoryAccess access_at(Math& math, const Address& address) {
  const uint32_t alignment = std::min(address.alignment, lowest_bit(address.base));
  return {address.memory,    address.offset ? address.offset : math.word(0), address.space, address.base, alignment,
          address.qualifiers};
}

// These two make casts, which the walk then lowers if it can.
Id pointer_as_number(Math& math, Id pointer) {
  const Id type = stored_type(math.shader(), math.type_of(pointer));
  return math.emit(is_vector(math.shader(), type) ? Op::Bitcast : Op::ConvertPtrToU, type, {pointer});
}

Id number_as_pointer(Math& math, Id type, Id number) {
  return math.emit(is_vector(math.shader(), math.type_of(number)) ? Op::Bitcast : Op::ConvertUToPtr, type, {number});
}

Id whole_offset(Math& math, const Address& address) { return math.plus(address.offset, math.word(address.base)); }

// The number that stands for a pointer.
Id whole_address(Math& math, const Address& address) {
  if (address.space == MemorySpace::Global)
    return math.plus(address.memory, math.integer(address.memory, address.base));
  const Id memory = address.space == MemorySpace::Shared ? math.word(0) : address.memory;
  return math.construct(vector_type(math.shader(), math.word_type(), 2), {memory, whole_offset(math, address)});
}

}  // namespace

Id emit_access(Builder& builder, Op op, Id type, const MemoryAccess& access, Ids more, Words more_literals) {
  SmallVector<Id> operands{access.memory, access.offset};
  operands.append(more);
  SmallVector<uint32_t> literals{static_cast<uint32_t>(access.space), access.base, access.alignment,
                                 access.qualifiers.bits()};
  literals.append(more_literals);
  return builder.emit(op, type, operands, literals);
}

void AddressLowering::add_variable(Id variable, Address address) {
  for (const Id id : annotations_of(shader_, variable)) {
    if (!is_name(shader_.op(id))) address.qualifiers |= qualifier_of(decoration_of(shader_[id]));
  }
  addresses_[variable] = address;
}

bool AddressLowering::run(Id function) {
  bool progress = !whole_modes_.empty() && split_pointer_params(function);
  for_each_in_function(shader_, function, [&](Id id) { progress |= visit(id); });
  return remove_unused_derefs(shader_, function) || progress;
}

const Address* AddressLowering::common_address(Id pointer_type) const {
  if (!pointee_type(shader_, pointer_type)) return nullptr;
  const auto found =
      std::ranges::find(whole_modes_, mode_of_type(shader_, pointer_type), &std::pair<Mode, Address>::first);
  return found != whole_modes_.end() ? &found->second : nullptr;
}

bool AddressLowering::split_pointer_params(Id function) {
  return split_params(
      shader_, function,
      {[&](Id param, ParamSplit::Parts& types) {
         if (common_address(shader_.type_of(param)) != nullptr)
           types.push_back(stored_type(shader_, shader_.type_of(param)));
         return !types.empty();
       },
       [&](Math& math, Id /*param*/, Id value, ParamSplit::Parts& parts) {
         parts.push_back(pointer_as_number(math, value));
       },
       [&](Math& math, Id param, Ids parts) { return number_as_pointer(math, shader_.type_of(param), parts[0]); }});
}

// The arithmetic stands beside each deref, and is made when the first access needs it.
Address AddressLowering::address_of(Id pointer) {
  SmallVector<Id> derefs;
  for (; !addresses_.get(pointer).memory && has_base(shader_, pointer); pointer = shader_[pointer].operand(0))
    derefs.push_back(pointer);
  Address address = addresses_.get(pointer).memory ? addresses_.get(pointer) : origin_of(pointer);
  if (!address.memory) return {};
  addresses_[pointer] = address;
  for (const Id deref : std::views::reverse(derefs)) addresses_[deref] = address = follow(deref, address);
  return address;
}

// For a pointer that derives from no variable.
Address AddressLowering::origin_of(Id pointer) {
  const Inst& inst = shader_[pointer];
  const Address* common = common_address(inst.type);
  const bool is_null = inst.op == Op::ConstantNull || inst.op == Op::Undef;
  if (common == nullptr || (shader_.is_global(pointer) && !is_null)) return {};
  Address address = *common;
  const bool is_global = address.space == MemorySpace::Global;
  const Id number_type = stored_type(shader_, inst.type);
  Id number = is_null ? constant_of(shader_, number_type, is_global ? 0 : ~0U) : Id{};
  Math math(shader_, number ? pointer : after_params(shader_, pointer));
  if (inst.op == Op::ConvertUToPtr) number = math.resize(number_type, inst.operand(0), false);
  if (inst.op == Op::Bitcast) number = math.bitcast(number_type, inst.operand(0));
  if (!number) number = pointer_as_number(math, pointer);
  if (is_global) {
    address.memory = number;
    return address;
  }
  if (!address.memory) address.memory = math.element(number, 0);
  address.offset = math.element(number, 1);
  address.alignment = first_scalar_size(shader_, held_type(shader_, pointer));
  return address;
}

void AddressLowering::choose_descriptor(Math& math, Address& address, Id deref) {
  const Id element = address.offset ? address.offset : math.word(0);
  address.memory = math.emit(Op::BufferDescriptor, math.word_type(), {address.memory, element}, {},
                             (shader_[deref].flags | shader_[element].flags) & Flag::NonUniform);
  address.offset = {};
  address.before_descriptor = false;
}

Address AddressLowering::follow(Id deref, Address address) {
  const Inst& chain = shader_[deref];
  Layout& places = layout(address.is_declared);
  Math math(shader_, deref);
  std::span<const Id> indices = indices_of(chain);
  Id type = held_type(shader_, base_of(chain));
  if (chain.op == Op::Bitcast) address.matrix = {};
  const auto is_at_block = [&] { return address.before_descriptor && shader_.op(type) == Op::TypeStruct; };
  if (is_at_block()) choose_descriptor(math, address, deref);
  if (chain.op == Op::PtrAccessChain) {
    if (!address.before_descriptor)
      step(math, address, indices[0], places.pointer_stride(shader_.type_of(base_of(chain))));
    indices = indices.subspan(1);
  }
  for (const Id index : indices) {
    const uint32_t known = constant_index(shader_, index).value_or(0);
    if (address.before_descriptor) {
      const Id outer = address.offset
                           ? math.times(address.offset, math.resize(math.word_type(), shader_[type].operand(1), false))
                           : Id{};
      address.offset = math.plus(outer, math.resize(math.word_type(), index, true));
      if (!shader_.is_global(address.offset)) shader_[address.offset].flags |= shader_[index].flags & Flag::NonUniform;
    } else if (shader_.op(type) == Op::TypeStruct) {
      const Layout::Member& member = places.member(type, known);
      step(math, address, math.word(1), member.offset);
      address.matrix = member.matrix;
      address.qualifiers |= member.qualifiers;
    } else {
      step(math, address, index, places.stride(type, address.matrix), places.alignment(type));
    }
    type = element_type(shader_, type, known);
    if (is_at_block()) choose_descriptor(math, address, deref);
  }
  if (chain.flags.any(Flag::NonUniform) && shader_.op(address.memory) == Op::BufferDescriptor)
    shader_[address.memory].flags |= Flag::NonUniform;
  return address;
}

// Offsets wrap at 32 bits as indices do, so a constant that is added to an index may go into the base. Addresses do
// not. `stride_alignment` is what is known of a stride that awaits specialisation.
void AddressLowering::step(Math& math, Address& address, Id index, Id stride, uint32_t stride_alignment) {
  constexpr uint64_t largest_folded = 1 << 24;
  const bool is_global = address.space == MemorySpace::Global;
  const std::optional<uint32_t> known_stride = constant_index(shader_, stride);
  const auto fold = [&](Id number) {
    const std::optional<uint32_t> known = constant_index(shader_, number);
    const bool fits = known && known_stride && address.base + uint64_t{*known} * *known_stride < largest_folded;
    if (fits) address.base += *known * *known_stride;
    return fits;
  };
  if (fold(index)) return;
  const Inst& sum = shader_[index];
  if (!is_global && sum.op == Op::IAdd && bit_width(shader_, sum.type) == 32 && fold(sum.operand(1)))
    index = shader_.resolve(sum.operand(0));

  const Id type = int_type(shader_, is_global ? 64 : 32, false);
  if (bit_width(shader_, shader_.type_of(index)) != bit_width(shader_, type)) index = math.resize(type, index, true);
  const Id bytes = scalar_bits(shader_, index) == 1U ? math.resize(type, stride, false)
                                                     : math.times(index, math.resize(type, stride, false));
  Id& moved = is_global ? address.memory : address.offset;
  moved = math.plus(moved, bytes);
  address.alignment = std::min(address.alignment, lowest_bit(known_stride.value_or(stride_alignment)));
}

bool AddressLowering::visit(Id id) {
  const Inst& inst = shader_[id];
  const bool moves = inst.op == Op::Load || inst.op == Op::Store;
  Math math(shader_, id);
  if (!moves && inst.op != Op::ArrayLength && !(inst.has(Trait::Writes) && is_atomic(inst.op))) {
    const Id value = whole_modes_.empty() ? Id{} : lower_pointer_arithmetic(math, inst);
    if (value) shader_.replace(id, value);
    return static_cast<bool>(value);
  }
  if (inst.op != Op::ArrayLength && !can_lower_access(shader_, counts_, inst)) return false;
  Address address = address_of(inst.operand(0));
  if (!address.memory) return false;
  if (inst.op == Op::ArrayLength) {
    if (address.space > MemorySpace::Storage) return false;
    if (address.before_descriptor) choose_descriptor(math, address, inst.operand(0));
    shader_.replace(id, lower_array_length(math, inst, address));
  } else {
    moves ? lower_load_or_store(math, id, address) : lower_atomic(math, id, address);
  }
  return true;
}

Id AddressLowering::lower_pointer_arithmetic(Math& math, const Inst& inst) {
  if (inst.op == Op::Select && common_address(inst.type) != nullptr) {
    const Id chosen = math(Op::Select, {inst.operand(0), pointer_as_number(math, inst.operand(1)),
                                        pointer_as_number(math, inst.operand(2))});
    return number_as_pointer(math, inst.type, chosen);
  }
  const bool casts = inst.op == Op::ConvertPtrToU || (inst.op == Op::Bitcast && !is_pointer(shader_, inst.type));
  if (!casts && !compares_pointers(inst.op)) return {};
  const Id pointer = inst.operand(0);
  const Address* common = common_address(shader_.type_of(pointer));
  if (common == nullptr) return {};
  const auto located = [&](Id operand) {
    Address address = address_of(operand);
    if (address.before_descriptor) choose_descriptor(math, address, operand);
    return address;
  };
  if (casts) {
    const Op origin = shader_.op(pointer);
    const bool is_opaque = !derives_pointer(origin) && origin != Op::ConvertUToPtr && origin != Op::Bitcast;
    if (common->space == MemorySpace::Global && is_opaque && !shader_.is_global(pointer)) return {};
    const Address address = located(pointer);
    if (!address.memory) return {};
    const Id number = whole_address(math, address);
    return inst.op == Op::Bitcast ? math.bitcast(inst.type, number) : math.resize(inst.type, number, false);
  }
  if (common->space == MemorySpace::Global) return {};
  const Address first = located(pointer);
  const Address second = located(inst.operand(1));
  if (!first.memory || !second.memory) return {};
  if (inst.op == Op::PtrDiff) {
    const Id bytes = math(Op::ISub, {whole_offset(math, first), whole_offset(math, second)});
    const Id stride = layout(first.is_declared).pointer_stride(shader_.type_of(pointer));
    return math.resize(inst.type, math(Op::SDiv, {bytes, stride}), true);
  }
  Id equal = math(Op::IEqual, {whole_offset(math, first), whole_offset(math, second)});
  if (first.memory != second.memory)
    equal = math(Op::LogicalAnd, {equal, math(Op::IEqual, {first.memory, second.memory})});
  return inst.op == Op::PtrEqual ? equal : math(Op::LogicalNot, {equal});
}

Id AddressLowering::lower_array_length(Math& math, const Inst& inst, Address address) {
  const Id block = held_type(shader_, pointer_of(inst));
  step(math, address, math.word(1), declared_.member(block, inst.literal(0)).offset);
  const Id start = whole_offset(math, address);
  Id bytes = math.typed(Op::BufferSize, math.word_type(), {address.memory});
  if (scalar_bits(shader_, start) != 0U) bytes = math(Op::ISub, {math(Op::UMax, {bytes, start}), start});
  const Id stride = declared_.stride(shader_[block].operand(inst.literal(0)), {});
  return math.resize(inst.type, math(Op::UDiv, {bytes, stride}), false);
}

void AddressLowering::lower_load_or_store(Math& math, Id id, Address address) {
  const Inst& inst = shader_[id];
  const Id type = held_type(shader_, pointer_of(inst));
  const bool has_gaps = is_vector(shader_, type) && address.matrix.row_major;
  if (has_columns_or_members(shader_, type) || has_gaps) {
    split_access(shader_, id);
    return;
  }
  const AccessOperands operands = access_operands(inst, inst.op == Op::Load);
  if (operands.has(Access::Volatile)) address.qualifiers |= MemoryQualifier::Volatile;
  if (operands.has(Access::Nontemporal)) address.qualifiers |= MemoryQualifier::Nontemporal;
  if (operands.has(Access::NonPrivatePointer)) address.qualifiers |= MemoryQualifier::Coherent;
  MemoryAccess access = access_at(math, address);
  if (address.space == MemorySpace::Global) access.alignment = std::bit_floor(std::max(operands.alignment, 1U));

  const Id stored = stored_type(shader_, type);
  if (inst.op == Op::Store) {
    Id value = stored_value(inst);
    if (is_pointer(shader_, type)) value = pointer_as_number(math, value);
    if (is_bool(shader_, type))
      value = math(Op::Select, {value, constant_of(shader_, stored, 1), constant_of(shader_, stored, 0)});
    emit_access(math, Op::StoreMemory, {}, access, {value});
    shader_.remove(id);
    return;
  }
  Id value = emit_access(math, Op::LoadMemory, stored, access);
  shader_[value].flags = inst.flags & Flag::RelaxedPrecision;
  if (is_pointer(shader_, type)) value = number_as_pointer(math, type, value);
  if (is_bool(shader_, type)) value = math(Op::INotEqual, {value, math.integer(value, 0)});
  shader_.replace(id, value);
}

void AddressLowering::lower_atomic(Math& math, Id id, const Address& address) {
  const Inst& inst = shader_[id];
  const Id type = held_type(shader_, pointer_of(inst));
  Op op = inst.op == Op::AtomicCompareExchangeWeak ? Op::AtomicCompareExchange : inst.op;
  Id value = inst.operands().back();
  if (inst.operands().size() == 3) value = constant_of(shader_, type, op == Op::AtomicLoad ? 0 : 1);
  if (op == Op::AtomicIIncrement || op == Op::AtomicIDecrement)
    op = op == Op::AtomicIIncrement ? Op::AtomicIAdd : Op::AtomicISub;
  const bool compares = op == Op::AtomicCompareExchange;
  SmallVector<Id> operands{compares ? inst.operand(4) : value, inst.operand(1), inst.operand(2)};
  if (compares) operands.push_back(inst.operand(5));

  MemoryAccess access = access_at(math, address);
  if (address.space == MemorySpace::Global) access.alignment = first_scalar_size(shader_, type);
  const Id result = emit_access(math, Op::AtomicMemory, type, access, operands, {atomic_operation_number(op)});
  inst.type ? shader_.replace(id, result) : shader_.remove(id);
}

}  // namespace sheen
