#include "glsl/check/block_layout.h"

#include <algorithm>

#include "support/bits.h"

namespace sheen::glsl {
namespace {

constexpr uint64_t largest_footprint = uint64_t{1} << 40;
constexpr uint32_t vec4_bytes = 16;

Footprint vector_footprint(Base base, uint32_t lanes, Packing packing) {
  const uint32_t component = bit_width(base) / 8;
  return {uint64_t{component} * lanes, packing == Packing::Scalar ? component : component * (lanes >= 3 ? 4 : lanes)};
}

// Its size is the stride.
Footprint as_element(Footprint element, Packing packing) {
  if (packing == Packing::Std140) element.alignment = std::max(element.alignment, vec4_bytes);
  return {aligned_to(element.size, element.alignment), element.alignment};
}

Footprint repeated(Footprint element, uint32_t count, Packing packing) {
  const Footprint padded = as_element(element, packing);
  if (padded.size > largest_footprint / count) return {largest_footprint, padded.alignment};
  return {padded.size * (count - 1) + (packing == Packing::Scalar ? element.size : padded.size), padded.alignment};
}

Footprint matrix_line(const Type* matrix, MemoryLayout layout) {
  return vector_footprint(matrix->base, layout.row_major ? matrix->columns : matrix->rows, layout.packing);
}

Footprint struct_footprint(const Type* type, MemoryLayout layout) {
  Footprint& known = type->structure->footprints[static_cast<size_t>(layout.packing) - 1][layout.row_major ? 1 : 0];
  if (known.alignment != 0) return known;
  Footprint whole{0, layout.packing == Packing::Std140 ? vec4_bytes : 1};
  for (const Member& member : type->members()) {
    const Footprint part = footprint(member.type, member_layout(member, layout));
    whole.size = std::min(aligned_to(whole.size, part.alignment) + part.size, largest_footprint);
    whole.alignment = std::max(whole.alignment, part.alignment);
  }
  if (layout.packing != Packing::Scalar) whole.size = aligned_to(whole.size, whole.alignment);
  return known = whole;
}

// HLSL aligns a vector as its component unless it would straddle 16 bytes, and pads no array or matrix at its end.
Footprint hlsl_footprint(const Type* type, MemoryLayout layout, uint64_t offset) {
  Footprint found = footprint(type, layout);
  const Type* inner = without_arrays(type);
  if (!inner->is_basic()) return found;
  const uint32_t component = bit_width(inner->base) / 8;
  if (type->is_vector() && component <= 4) {
    const uint64_t start = aligned_to(offset, component);
    const bool straddles = start / vec4_bytes != (start + found.size - 1) / vec4_bytes;
    found.alignment = straddles && layout.packing != Packing::Scalar ? vec4_bytes : component;
  } else if (layout.packing == Packing::Std140 && (type->is_array() || type->is_matrix())) {
    found.size -= uint64_t{component} * (4U - (inner->is_matrix() && layout.row_major ? inner->columns : inner->rows));
  }
  return found;
}

}  // namespace

MemoryLayout layout_of_block(const Type* type) {
  type = without_arrays(type);
  if (!type->is_block()) return {};
  const LayoutQualifiers& layout = type->structure->qualifiers.layout;
  return {layout.packing, layout.order == MatrixOrder::RowMajor};
}

MemoryLayout member_layout(const Member& member, MemoryLayout outer) {
  const MatrixOrder order = member.qualifiers.layout.order;
  return {outer.packing, order == MatrixOrder::None ? outer.row_major : order == MatrixOrder::RowMajor,
          outer.is_invariant || member.qualifiers.has(Qualifier::Invariant)};
}

uint32_t current_length(const Type* array) {
  return std::max(array->is_unsized_array() ? array->length.implicit->length : array->length.value, 1U);
}

Footprint footprint(const Type* type, MemoryLayout layout) {
  switch (type->kind) {
    case TypeKind::Scalar:
    case TypeKind::Vector: return vector_footprint(type->base, type->rows, layout.packing);
    case TypeKind::LongVector: return vector_footprint(type->base, std::max(type->components, 1U), layout.packing);
    case TypeKind::Matrix:
      return repeated(matrix_line(type, layout), layout.row_major ? type->rows : type->columns, layout.packing);
    case TypeKind::Array: return repeated(footprint(type->element, layout), current_length(type), layout.packing);
    case TypeKind::Struct:
    case TypeKind::Block: return struct_footprint(type, layout);
    case TypeKind::Reference: return {8, 8};
    default: return {4, 4};
  }
}

uint64_t array_stride(const Type* array, MemoryLayout layout) {
  return as_element(footprint(array->element, layout), layout.packing).size;
}

uint32_t matrix_stride(const Type* matrix, MemoryLayout layout) {
  return static_cast<uint32_t>(as_element(matrix_line(matrix, layout), layout.packing).size);
}

std::vector<uint64_t> member_offsets(const Type* type, MemoryLayout layout, bool as_hlsl) {
  std::vector<uint64_t> offsets;
  offsets.reserve(type->members().size());
  as_hlsl = as_hlsl && !type->structure->states_packing;
  uint64_t next = 0;
  for (const Member& member : type->members()) {
    const LayoutQualifiers& given = member.qualifiers.layout;
    const MemoryLayout own = member_layout(member, layout);
    if (given.offset) next = *given.offset;
    const Footprint part = as_hlsl ? hlsl_footprint(member.type, own, next) : footprint(member.type, own);
    const uint32_t asked = type->structure->states_packing ? given.align.value_or(1) : 1;
    offsets.push_back(aligned_to(next, std::max(part.alignment, asked)));
    next = offsets.back() + part.size;
  }
  return offsets;
}

uint32_t reference_alignment(const Type* reference) {
  return reference->structure->qualifiers.layout.buffer_reference_align.value_or(vec4_bytes);
}

uint32_t referent_size(const Type* reference) {
  const Type* block = reference->element;
  if (block->members().empty() || block->holds.any(Holds::Unsized)) return 0;
  uint32_t& known = block->structure->referent_size;
  if (known != 0) return known;
  const MemoryLayout layout = layout_of_block(block);
  const Member& last = block->members().back();
  const uint64_t end =
      member_offsets(block, layout, false).back() + footprint(last.type, member_layout(last, layout)).size;
  return known = static_cast<uint32_t>(aligned_to(end, reference_alignment(reference)));
}

}  // namespace sheen::glsl
