// Where the members of a block lie, by the rules of std140, std430 and scalar.
#pragma once

#include <vector>

#include "glsl/check/types.h"

namespace sheen::glsl {

struct MemoryLayout {
  Packing packing = Packing::None;  // None where memory has no offsets
  bool row_major = false;
  bool is_invariant = false;  // SPIR-V says it on each member of an invariant output
};

// That of a block, or of an array of blocks; none for any other type.
MemoryLayout layout_of_block(const Type* type);
MemoryLayout member_layout(const Member& member, MemoryLayout outer);

// These need a packing. An array that has no size yet counts as one element, and sizes stop at 2^40.
Footprint footprint(const Type* type, MemoryLayout layout);
uint64_t array_stride(const Type* array, MemoryLayout layout);
uint32_t matrix_stride(const Type* matrix, MemoryLayout layout);
// It obeys `offset` and `align`. With `as_hlsl`, vectors are packed as in a constant buffer, unless the block states
// its packing.
std::vector<uint64_t> member_offsets(const Type* type, MemoryLayout layout, bool as_hlsl);

// The length that an array has now, or would have if nothing more were said of it.
uint32_t current_length(const Type* array);

// The step of arithmetic on a reference: its block's size, rounded up to its alignment. 0 if that ends in an unsized
// array.
uint32_t referent_size(const Type* reference);
// buffer_reference_align, or its default. An access has the largest power of two that divides this and its offset.
uint32_t reference_alignment(const Type* reference);

}  // namespace sheen::glsl
