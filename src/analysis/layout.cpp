#include "analysis/layout.h"

#include <algorithm>

#include "ir/annotations.h"

namespace sheen {

std::vector<MemberLayout> member_layouts(const Shader& shader, Id type) {
  std::vector<MemberLayout> members(shader[type].operands().size());
  for (const Id id : annotations_of(shader, type)) {
    const Inst& note = shader[id];
    if (note.op != Op::MemberDecorate) continue;
    MemberLayout& member = members[note.literal(0)];
    if (decoration_of(note) == spv::Decoration::Offset) member.offset = note.literal(2);
    if (shader.op(without_array_levels(shader, element_type(shader, type, note.literal(0)))) != Op::TypeMatrix)
      continue;
    if (decoration_of(note) == spv::Decoration::MatrixStride) member.matrix.stride = note.literal(2);
    if (decoration_of(note) == spv::Decoration::RowMajor) member.matrix.row_major = true;
  }
  return members;
}

uint32_t first_scalar_size(const Shader& shader, Id type) {
  while (const Id element = element_type(shader, type, 0)) type = element;
  if (is_pointer(shader, type)) return 8;
  return is_int(shader, type) || is_float(shader, type) ? std::max(bit_width(shader, type) / 8, 1U) : 4;
}

std::optional<uint32_t> declared_stride(const Shader& shader, Id type, MatrixLayout matrix) {
  if (matrix.stride != 0 && shader.op(type) == Op::TypeMatrix)
    return matrix.row_major ? first_scalar_size(shader, type) : matrix.stride;
  if (matrix.stride != 0 && matrix.row_major && is_vector(shader, type)) return matrix.stride;
  return decoration_value(shader, type, spv::Decoration::ArrayStride);
}

std::optional<uint64_t> matrix_size(const Shader& shader, Id type, MatrixLayout matrix) {
  if (matrix.stride == 0 || shader.op(type) != Op::TypeMatrix) return std::nullopt;
  return uint64_t{matrix.stride} * element_count(shader, matrix.row_major ? element_type(shader, type, 0) : type);
}

uint32_t BufferPart::stride(const Shader& shader) const {
  return declared_stride(shader, type, matrix).value_or(is_vector(shader, type) ? first_scalar_size(shader, type) : 0);
}

BufferPart BufferPart::at(const Shader& shader, uint32_t index) const {
  const Id part = element_type(shader, type, index);
  if (shader.op(type) != Op::TypeStruct) return {part, offset + uint64_t{index} * stride(shader), matrix};
  const MemberLayout member = member_layouts(shader, type)[index];
  return {part, offset + member.offset.value_or(0), member.matrix};
}

}  // namespace sheen
