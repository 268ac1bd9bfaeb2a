// A type in a buffer, seen as strided arrays of one thing. A matrix is an array of its columns or rows.
#pragma once

#include <map>

#include "analysis/layout.h"

namespace sheen {

struct BufferShape {
  struct Level {
    uint64_t length = 0;  // 0 if it is chosen at run time
    uint64_t stride = 0;
    bool is_matrix = false;
  };

  std::vector<Level> levels;  // outermost first
  Id leaf;                    // a number, a pointer or a struct
  uint32_t lanes = 1;

  bool is_unsized() const { return !levels.empty() && levels[0].length == 0; }
  BufferShape element() const { return {{levels.begin() + 1, levels.end()}, leaf, lanes}; }
};

struct BufferMember {
  uint32_t index = 0;
  uint64_t offset = 0;
  BufferShape shape;
  bool row_major = false;
};

struct BufferSize {
  uint64_t least = 0;  // to the end of the last number
  uint64_t whole = 0;  // with the padding of the last array, and rounded up as a host's struct is
  uint32_t alignment = 1;
  uint32_t height = 0;  // how many structs and arrays nest in it
};

// Its functions throw a CompileError for a type that has no layout, or is too large or too deep.
class BufferShapes {
 public:
  // `defaults` gives each constant's value before specialisation.
  BufferShapes(const Shader& shader, const SideTable<Id>& defaults) : shader_(shader), defaults_(defaults) {}

  bool has_offsets(Id type) const;
  // In the order of their offsets.
  std::vector<BufferMember> members_of(Id type) const;
  BufferSize size_of(const BufferShape& shape, uint32_t depth = 0);

 private:
  BufferShape shape_of(Id type, MatrixLayout matrix) const;
  BufferSize size_of_struct(Id type, uint32_t depth);

  const Shader& shader_;
  const SideTable<Id>& defaults_;
  std::map<Id, BufferSize> struct_sizes_;
};

}  // namespace sheen
