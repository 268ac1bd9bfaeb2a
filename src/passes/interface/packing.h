// Lays out the types in a block by a set of rules.
#pragma once

#include <array>

#include "analysis/layout.h"
#include "passes/interface/moves.h"

namespace sheen {

enum class PackingRule : uint8_t { Keep, Std140, Std430, Scalar, Hlsl };

class TypePacker {
 public:
  struct Shape {
    Id type;
    uint64_t size = 0;
    uint32_t alignment = 1;
    uint32_t matrix_stride = 0;
  };

  // With `keep_gaps`, an offset or a stride that the rules allow stays, although a smaller one would do.
  TypePacker(Shader& shader, PackingRule rule, bool keep_gaps) : shader_(shader), rule_(rule), keep_gaps_(keep_gaps) {}

  // The type itself if it has that layout already, and else a copy. A Boolean becomes a 32-bit word. Throws a
  // CompileError for a type that no block can hold.
  Id packed(Id type) { return rule_ == PackingRule::Keep ? type : shape(type).type; }
  Shape shape(Id type);

 private:
  Shape shape_of(Id type, bool row_major);
  Shape vector_shape(Id type, uint32_t lanes);
  Shape array_shape(Id type, bool row_major);
  Shape struct_shape(Id type);
  uint64_t place_member(uint64_t start, const Shape& member, Id type) const;
  uint32_t aggregate_alignment(uint32_t of_parts) const;

  Shader& shader_;
  PackingRule rule_;
  bool keep_gaps_;
  SideTable<std::array<Shape, 2>> shapes_;  // with its matrices in columns, and in rows
};

// Packs only the structs of one name. What is around them keeps its offsets and strides.
class NamedStructPacker {
 public:
  NamedStructPacker(Shader& shader, PackingRule rule, std::string_view name)
      : shader_(shader), packer_(shader, rule, false), name_(name) {}

  // Throws a CompileError if such a struct no longer fits its place.
  Id packed(Id type);
  bool has_found() const { return has_found_; }

 private:
  Id with_packed_parts(Id type);
  void check_fit(Id type, uint32_t index) const;

  Shader& shader_;
  TypePacker packer_;
  std::string_view name_;
  SideTable<Id> packed_;
  bool has_found_ = false;
};

// Throws a CompileError at 4 GiB.
uint32_t block_bytes(uint64_t bytes);
// Specialisation constants have their defaults, and a run-time array counts as one element.
uint32_t default_length(Shader& shader, Id array);
void set_member_layout(Shader& shader, Id type, uint32_t index, const MemberLayout& layout);

// Such as "light.colour", or "light.2" for a member without a name.
std::string path_to_member(const Shader& shader, std::string_view path, Id type, uint32_t member);
// To the end of the last scalar. An array of unknown length counts as one element.
uint32_t bytes_taken(Shader& shader, BufferPart part);
// `block` with the name, offset, size and strides of a part of it.
InterfaceSite site_of_part(Shader& shader, InterfaceSite block, std::string name, BufferPart part);
// A move for each scalar, vector, matrix and array in two layouts of one type. Of an array of structs, the members of
// the first element follow it.
void report_members(Shader& shader, const InterfaceMove& blocks, BufferPart from, BufferPart to,
                    std::vector<InterfaceMove>& moves);

}  // namespace sheen
