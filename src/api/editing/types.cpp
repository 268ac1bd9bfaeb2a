#include "sheen/types.h"

#include "api/editing/buffer_layout.h"
#include "api/editing/view.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/placement.h"

namespace sheen::ir {
namespace {

Node image_type(const Types& types, Node scalar, ImageShape shape, uint32_t sampled, ImageFormat format) {
  return types.make(Op::TypeImage, {scalar},
                    {shape.dim, shape.depth, shape.arrayed, shape.multisampled, sampled, format});
}

}  // namespace

Node Types::make(Op op, const std::vector<Node>& operands, const std::vector<Word>& literals) const {
  return edit(View(*state_), [&](const View& view) {
    const sheen::Op code = inner(op);
    if (!has_trait(code, Trait::Type)) fail("{} is not a type", op_name(code));
    return (is_interned_op(code) ? intern_checked : add_checked)(view, code, {}, view.require_all(operands),
                                                                 bits_of(literals));
  });
}

Node Types::nothing() const { return make(Op::TypeVoid); }
Node Types::boolean() const { return make(Op::TypeBool); }
Node Types::integer(uint32_t bits, bool is_signed) const { return make(Op::TypeInt, {}, {bits, is_signed}); }
Node Types::real(uint32_t bits) const { return make(Op::TypeFloat, {}, {bits}); }

Node Types::vector(Node scalar, uint32_t components) const {
  return components == 1 ? scalar : make(Op::TypeVector, {scalar}, {components});
}

Node Types::matrix(Node column, uint32_t columns) const { return make(Op::TypeMatrix, {column}, {columns}); }

Node Types::array(Node element, uint32_t length) const {
  return array(element, edit(View(*state_), [&](const View& view) { return uint_constant(view.shader(), length); }));
}

Node Types::array(Node element, Node length) const { return make(Op::TypeArray, {element, length}); }
Node Types::array(Node element) const { return make(Op::TypeRuntimeArray, {element}); }

Node Types::structure(std::string_view name, const std::vector<Member>& members) const {
  std::vector<Node> types;
  for (const Member& member : members) types.push_back(member.type);
  const Node made = make(Op::TypeStruct, types).set_name(name);
  for (size_t index = 0; index < members.size(); ++index) made.set_member_name(index, members[index].name);
  return made;
}

Node Types::pointer(StorageClass storage, Node pointee) const { return make(Op::TypePointer, {pointee}, {storage}); }

Node Types::texture(Node scalar, ImageShape shape) const {
  return image_type(*this, scalar, shape, 1, ImageFormat::Unknown);
}

Node Types::storage_image(Node scalar, ImageFormat format, ImageShape shape) const {
  return image_type(*this, scalar, shape, 2, format);
}

Node Types::sampler() const { return make(Op::TypeSampler); }
Node Types::sampled_image(Node texture_type) const { return make(Op::TypeSampledImage, {texture_type}); }

Node Types::laid_out(Node type, Layout layout) const {
  return edit_declarations(*state_, [&](const View& view) {
    state_->has_scalar_layout |= layout == Layout::Scalar;
    return lay_out(view.shader(), view.require_type(type), layout);
  });
}

Node Types::with_member(Node structure_type, const Member& member, Layout layout) const {
  const Node longer = edit_declarations(*state_, [&](const View& view) {
    Shader& shader = view.shader();
    const Id old = view.require_type(structure_type);
    if (shader.op(old) != sheen::Op::TypeStruct) fail("{} is not a struct", describe(shader, old));
    if (shader.contents(old).any(Content::Unsized)) fail("no member can follow a run-time array");
    const Id added = view.require_type(member.type);
    const bool has_offsets = has_decoration_within(shader, old, {spv::Decoration::Offset});
    state_->has_scalar_layout |= layout == Layout::Scalar;
    if (has_offsets) return append_laid_out(shader, old, added, layout);
    std::vector<Id> members(shader[old].operands().begin(), shader[old].operands().end());
    members.push_back(added);
    const Id copy = add_checked(view, sheen::Op::TypeStruct, {}, members, {});
    copy_annotations(shader, old, copy);
    return copy;
  });
  return longer.set_member_name(structure_type.element_count(), member.name);
}

}  // namespace sheen::ir
