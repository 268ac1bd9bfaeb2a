// Where decorations put the parts of a value in a buffer. Everything is in bytes.
#pragma once

#include <optional>
#include <vector>

#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {

// A struct decides this for the matrices in each member.
struct MatrixLayout {
  uint32_t stride = 0;  // 0 for columns without gaps
  bool row_major = false;
};

struct MemberLayout {
  std::optional<uint32_t> offset;
  MatrixLayout matrix;  // empty unless the member is a matrix, or arrays of them
};
std::vector<MemberLayout> member_layouts(const Shader& shader, Id type);

// The size of a type's first scalar, or 4 if it starts with something else. Every layout aligns the type so.
uint32_t first_scalar_size(const Shader& shader, Id type);
// From one element of an array, matrix or column to the next, or from one object of a pointer type to the next. None if
// no decoration decides it.
std::optional<uint32_t> declared_stride(const Shader& shader, Id type, MatrixLayout matrix = {});
// None unless the type is a matrix with a stride.
std::optional<uint64_t> matrix_size(const Shader& shader, Id type, MatrixLayout matrix);

// A value somewhere in a block that has all its decorations.
struct BufferPart {
  Id type;
  uint64_t offset = 0;
  MatrixLayout matrix;

  uint32_t stride(const Shader& shader) const;
  // A member, element, column or component.
  BufferPart at(const Shader& shader, uint32_t index) const;
};

// Calls `describe` on a type and on the types in it, each after its own parts, unless it `is_known`. It does not
// recurse.
template <class IsKnown, class Describe>
void describe_parts_first(const Shader& shader, Id type, IsKnown is_known, Describe describe) {
  for (SmallVector<Id> pending{type}; !pending.empty();) {
    const Id next = pending.back();
    const uint32_t count = is_known(next) ? 0 : shader.op(next) == Op::TypeStruct ? element_count(shader, next) : 1;
    for (uint32_t index = 0; index < count; ++index) {
      if (const Id part = element_type(shader, next, index); part && !is_known(part)) pending.push_back(part);
    }
    if (pending.back() == next && !is_known(take_last(pending))) describe(next);
  }
}

}  // namespace sheen
