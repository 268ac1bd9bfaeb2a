// How the values of each type lie in rows and in memory.
#pragma once

#include <vector>

#include "analysis/layout.h"
#include "ir/shader.h"

namespace sheen::run::cpu {

using Row = uint32_t;

struct Member {
  Row row = 0;
  uint32_t offset = 0;
  MatrixLayout matrix;
};

// Sizes stop growing at `too_large`, which no limit admits.
struct TypeInfo {
  static constexpr uint32_t too_large = 1U << 31;

  uint32_t rows = 0;
  uint32_t count = 0;  // of elements, after specialisation; 0 for a run-time array
  uint32_t size = 0;   // in bytes; a type without a layout is packed
  uint32_t alignment = 1;
  uint32_t stride = 0;  // of an array or a pointer
  uint8_t width = 0;    // of its scalars, unless it holds a struct
  bool is_float = false;
  std::vector<Member> members;
};

// One scalar of a value in memory.
struct Field {
  uint64_t offset = 0;
  Id type;
  uint8_t size = 0;
  bool is_float = false;
};

class TypeTable {
 public:
  explicit TypeTable(const Shader& shader) : shader_(shader) {}

  // Its parts must have been added, apart from what it points to. `length` is the value of a length operand.
  void add(Id type, uint64_t length);

  const TypeInfo& operator[](Id type) const { return infos_.get(type); }
  Row element_row(Id type, uint32_t index) const;
  // The bytes from one element of an array, matrix or vector to the next.
  uint32_t element_stride(Id type, MatrixLayout matrix) const;
  // In the order of the value's rows. With a `size` in bytes, arrays end there at the latest, and run-time arrays go
  // that far.
  std::vector<Field> fields(Id type, MatrixLayout matrix = {}, uint64_t size = 0) const;

 private:
  TypeInfo describe_sequence(Id type, uint64_t count) const;
  TypeInfo describe_struct(Id type) const;

  const Shader& shader_;
  SideTable<TypeInfo> infos_;
};

}  // namespace sheen::run::cpu
