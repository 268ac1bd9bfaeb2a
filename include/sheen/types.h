// Makes the types of a Module (docs/reference/editing.md).
#pragma once

#include <string>

#include "sheen/ir.h"

namespace sheen::ir {

// Of a struct, or a parameter of a function.
struct Member {
  std::string name;
  Node type;
};

// GLSL's rules for placing values in a buffer. Matrices are column-major.
enum class Layout : uint8_t { Std140, Std430, Scalar };

struct ImageShape {
  Dim dim = Dim::Dim2D;
  bool arrayed = false;
  bool multisampled = false;
  bool depth = false;
};

// Module::types gives one. Equal types are the same Node, except that each struct is a new type.
class Types {
 public:
  Node nothing() const;  // void
  Node boolean() const;
  Node integer(uint32_t bits, bool is_signed) const;
  Node real(uint32_t bits) const;
  Node u32() const { return integer(32, false); }
  Node i32() const { return integer(32, true); }
  Node f32() const { return real(32); }

  // The scalar itself for one component.
  Node vector(Node scalar, uint32_t components) const;
  Node matrix(Node column, uint32_t columns) const;
  Node array(Node element, uint32_t length) const;
  Node array(Node element, Node length) const;  // a constant, which may await specialisation
  Node array(Node element) const;               // of a run-time length
  Node structure(std::string_view name, const std::vector<Member>& members) const;
  Node pointer(StorageClass storage, Node pointee) const;

  Node texture(Node scalar, ImageShape shape = {}) const;
  Node storage_image(Node scalar, ImageFormat format, ImageShape shape = {}) const;
  Node sampler() const;
  Node sampled_image(Node texture_type) const;
  // Any other, such as Op::TypeAccelerationStructureKHR.
  Node make(Op op, const std::vector<Node>& operands = {}, const std::vector<Word>& literals = {}) const;

  // A copy with offsets and strides, at any depth.
  Node laid_out(Node type, Layout layout) const;
  // A copy of a struct with one more member. If the others have offsets, `layout` places it after them.
  Node with_member(Node structure_type, const Member& member, Layout layout = Layout::Std430) const;

 private:
  friend struct State;
  explicit Types(State* state) : state_(state) {}

  State* state_;
};

}  // namespace sheen::ir
