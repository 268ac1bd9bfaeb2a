#include "reports/host/shape.h"

#include <algorithm>
#include <ranges>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen {
namespace {

// Rust refuses larger types.
constexpr uint64_t largest_host_size = uint64_t{1} << 46;
constexpr uint32_t deepest_host_type = 64;

}  // namespace

bool BufferShapes::has_offsets(Id type) const {
  return shader_.op(type) == Op::TypeStruct &&
         std::ranges::all_of(member_layouts(shader_, type),
                             [](const auto& member) { return member.offset.has_value(); });
}

std::vector<BufferMember> BufferShapes::members_of(Id type) const {
  std::vector<BufferMember> members;
  for (uint32_t index = 0; const auto& [offset, matrix] : member_layouts(shader_, type)) {
    if (!offset) fail("member {} of {} has no offset", index, describe(shader_, type));
    members.push_back({index, *offset, shape_of(shader_[type].operand(index), matrix), matrix.row_major});
    ++index;
  }
  std::ranges::sort(members, {}, [](const BufferMember& member) { return std::pair(member.offset, member.index); });
  return members;
}

BufferShape BufferShapes::shape_of(Id type, MatrixLayout matrix) const {
  BufferShape shape;
  for (; is_array(shader_, type); type = shader_[type].operand(0)) {
    const uint64_t stride = declared_stride(shader_, type).value_or(0);
    const bool is_sized = shader_.op(type) == Op::TypeArray;
    const uint64_t length = is_sized ? scalar_bits(shader_, defaults_.get(shader_[type].operand(1))).value_or(0) : 0;
    if (stride == 0) fail("an array in a buffer has no stride");
    if (length == 0 && (is_sized || !shape.levels.empty())) fail("an array in a buffer has no length");
    if (length > largest_host_size / stride) fail("an array in a buffer is larger than 64 TiB");
    shape.levels.push_back({length, stride});
  }
  if (shader_.op(type) == Op::TypeMatrix) {
    uint32_t vectors = element_count(shader_, type);
    type = shader_[type].operand(0);
    shape.lanes = lane_count(shader_, type);
    if (matrix.row_major) std::swap(vectors, shape.lanes);
    const uint32_t stride = matrix.stride != 0 ? matrix.stride : shape.lanes * first_scalar_size(shader_, type);
    shape.levels.push_back({vectors, stride, true});
  } else {
    shape.lanes = lane_count(shader_, type);
  }
  shape.leaf = scalar_type(shader_, type);
  const Op op = shader_.op(shape.leaf);
  if (op != Op::TypeInt && op != Op::TypeFloat && op != Op::TypeStruct && !is_pointer(shader_, shape.leaf))
    fail("a buffer holds {}, which has no layout on the host", describe(shader_, shape.leaf));
  return shape;
}

// The recursion is at most deepest_host_type deep.
BufferSize BufferShapes::size_of(const BufferShape& shape, uint32_t depth) {
  const auto levels = static_cast<uint32_t>(shape.levels.size());
  BufferSize size;
  if (shader_.op(shape.leaf) == Op::TypeStruct) {
    if (depth + levels < deepest_host_type) size = size_of_struct(shape.leaf, depth + levels + 1);
    ++size.height;
  } else {
    size.alignment = first_scalar_size(shader_, shape.leaf);
    size.least = size.whole = uint64_t{size.alignment} * shape.lanes;
  }
  size.height += levels;
  if (depth + size.height > deepest_host_type) fail("structs and arrays nest over {} deep", deepest_host_type);
  for (const BufferShape::Level& level : std::views::reverse(shape.levels)) {
    if (size.least > level.stride) fail("the elements of an array in a buffer overlap");
    size.least = level.length == 0 ? 0 : (level.length - 1) * level.stride + size.least;
    size.whole = level.length * level.stride;
  }
  return size;
}

BufferSize BufferShapes::size_of_struct(Id type, uint32_t depth) {
  if (const auto known = struct_sizes_.find(type); known != struct_sizes_.end()) return known->second;
  BufferSize size;
  bool is_open = false;  // elements follow it, so it must end where they start
  for (const BufferMember& member : members_of(type)) {
    if (is_open || member.offset < size.least) fail("the members of {} overlap", describe(shader_, type));
    const BufferSize inner = size_of(member.shape, depth);
    is_open = member.shape.is_unsized();
    size.least = member.offset + inner.least;
    size.whole = member.offset + inner.whole;
    size.height = std::max(size.height, inner.height);
    if (!is_open) size.alignment = std::max(size.alignment, inner.alignment);
  }
  if (!is_open) size.whole = aligned_to(size.whole, size.alignment);
  return struct_sizes_[type] = size;
}

}  // namespace sheen
