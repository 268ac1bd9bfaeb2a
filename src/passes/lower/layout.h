// Where the parts of a value lie in memory.
#pragma once

#include <vector>

#include "analysis/layout.h"
#include "ir/lowered.h"
#include "support/side_table.h"

namespace sheen {

// Sizes, strides and offsets are u32 constants, in bytes. They are specialisation constants if a length is one.
//
// A declared layout follows the decorations. The other kind packs scalars at multiples of their size, and gives a
// Boolean four bytes.
class Layout {
 public:
  Layout(Shader& shader, bool is_declared) : shader_(shader), is_declared_(is_declared) {}

  struct Member {
    Id offset;
    MatrixLayout matrix;
    Qualifiers qualifiers;
  };

  Id size(Id type) { return info(type).size; }
  uint32_t alignment(Id type) { return info(type).alignment; }
  const Member& member(Id type, uint32_t index) { return info(type).members[index]; }
  // From one element of an array, matrix or vector to the next.
  Id stride(Id type, MatrixLayout matrix);
  // From one object to the next, for a PtrAccessChain.
  Id pointer_stride(Id pointer_type);

  // Arithmetic on such constants. Throws a CompileError at 4 GiB.
  Id compute(Op op, Id first, Id second);
  Id round_up(Id size, uint32_t multiple);
  // The type of a variable that holds this many bytes.
  Id word_array(Id size);

 private:
  struct Info {
    Id size;
    uint32_t alignment = 1;
    std::vector<Member> members;
  };

  const Info& info(Id type);
  Info describe(Id type);
  Info describe_struct(Id type);
  Id step(Id type, MatrixLayout matrix = {});

  Shader& shader_;
  bool is_declared_;
  SideTable<Info> infos_;
};

// None for a decoration that is no qualifier.
Qualifiers qualifier_of(spv::Decoration decoration);

}  // namespace sheen
