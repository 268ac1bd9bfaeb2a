#include "execute/interpreter/type_table.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/types.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace sheen::run::cpu {
namespace {

uint32_t capped(uint64_t number) { return static_cast<uint32_t>(std::min<uint64_t>(number, TypeInfo::too_large)); }
uint32_t aligned(uint64_t size, uint32_t alignment) { return capped(aligned_to(size, alignment)); }

TypeInfo describe_scalar(uint32_t width, bool is_float) {
  const uint32_t size = width == 1 ? 4 : std::bit_ceil((width + 7) / 8);
  return {.rows = 1, .size = size, .alignment = size, .width = static_cast<uint8_t>(width), .is_float = is_float};
}

}  // namespace

void TypeTable::add(Id type, uint64_t length) {
  const Inst& inst = shader_[type];
  TypeInfo& info = infos_[type];
  switch (inst.op) {
    case Op::TypeVoid:
    case Op::TypeFunction: break;
    case Op::TypeBool: info = describe_scalar(1, false); break;
    case Op::TypeInt:
    case Op::TypeFloat: info = describe_scalar(inst.literal(0), inst.op == Op::TypeFloat); break;
    case Op::TypeVector:
    case Op::TypeMatrix: info = describe_sequence(type, inst.literal(0)); break;
    case Op::TypeVectorIdEXT:
    case Op::TypeArray:
    case Op::TypeRuntimeArray: info = describe_sequence(type, length); break;
    case Op::TypeStruct: info = describe_struct(type); break;
    default:  // a pointer or a handle
      info = describe_scalar(64, false);
      info.stride = declared_stride(shader_, type).value_or(0);
      if (inst.op == Op::TypeSampledImage) info.rows = 2;
      break;
  }
}

TypeInfo TypeTable::describe_sequence(Id type, uint64_t count) const {
  const TypeInfo& element = (*this)[shader_[type].operand(0)];
  TypeInfo info{.count = capped(count), .alignment = element.alignment, .width = element.width};
  info.is_float = element.is_float;
  info.rows = capped(uint64_t{info.count} * element.rows);
  info.stride = declared_stride(shader_, type).value_or(element.size);
  info.size = capped(uint64_t{info.count} * info.stride);
  return info;
}

TypeInfo TypeTable::describe_struct(Id type) const {
  const std::span<const Id> types = shader_[type].operands();
  const std::vector<MemberLayout> declared = member_layouts(shader_, type);
  TypeInfo info{.count = static_cast<uint32_t>(types.size())};
  for (size_t index = 0; index < types.size(); ++index) {
    // Only a pointer can be used before it is declared.
    const TypeInfo& part = is_pointer(shader_, types[index]) ? describe_scalar(64, false) : (*this)[types[index]];
    const auto& [offset, matrix] = declared[index];
    const Member& member =
        info.members.emplace_back(Member{info.rows, offset.value_or(aligned(info.size, part.alignment)), matrix});
    const uint64_t size = matrix_size(shader_, types[index], matrix).value_or(part.size);
    info.rows = capped(uint64_t{info.rows} + part.rows);
    info.size = std::max(info.size, capped(member.offset + size));
    info.alignment = std::max(info.alignment, part.alignment);
  }
  info.size = aligned(info.size, info.alignment);
  return info;
}

Row TypeTable::element_row(Id type, uint32_t index) const {
  if (shader_.op(type) == Op::TypeStruct) return (*this)[type].members[index].row;
  return index * (*this)[shader_[type].operand(0)].rows;
}

uint32_t TypeTable::element_stride(Id type, MatrixLayout matrix) const {
  return declared_stride(shader_, type, matrix).value_or((*this)[type].stride);
}

std::vector<Field> TypeTable::fields(Id type, MatrixLayout matrix, uint64_t size) const {
  std::vector<Field> found;
  std::vector<BufferPart> pending{{type, 0, matrix}};
  while (!pending.empty() && (size == 0 || found.size() < size)) {
    const BufferPart part = take_last(pending);
    const TypeInfo& info = (*this)[part.type];
    if (info.rows == 0 && !shader_.contents(part.type).any(Content::Unsized)) continue;
    if (shader_.op(part.type) == Op::TypeStruct) {
      for (uint32_t index = info.count; index-- > 0;) {
        const Member& member = info.members[index];
        pending.push_back({shader_[part.type].operand(index), part.offset + member.offset, member.matrix});
      }
    } else if (const Id element = element_type(shader_, part.type, 0)) {
      const uint64_t stride = std::max(element_stride(part.type, part.matrix), 1U);
      const uint64_t fitting = (size - std::min(size, part.offset) + stride - 1) / stride;
      const bool whole = size == 0 || (info.count != 0 && info.count < fitting);
      for (uint64_t index = whole ? info.count : fitting; index-- > 0;)
        pending.push_back({element, part.offset + index * stride, part.matrix});
    } else {
      found.push_back({part.offset, part.type, static_cast<uint8_t>(info.size), info.is_float});
    }
  }
  return found;
}

}  // namespace sheen::run::cpu
