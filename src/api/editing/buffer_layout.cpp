#include "api/editing/buffer_layout.h"

#include "analysis/layout.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "passes/interface/packing.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Decoration;

PackingRule rule_of(ir::Layout layout) {
  if (layout == ir::Layout::Std140) return PackingRule::Std140;
  return layout == ir::Layout::Scalar ? PackingRule::Scalar : PackingRule::Std430;
}

void check_fits_buffer(const Shader& shader, Id type) {
  const Op op = shader.op(type);
  const bool is_address = is_pointer(shader, type) && shader.contents(type).any(Content::PhysicalPointer);
  if (op != Op::TypeInt && op != Op::TypeFloat && op != Op::TypeVector && op != Op::TypeMatrix &&
      op != Op::TypeStruct && !is_array(shader, type) && !is_address)
    fail("a buffer cannot hold a {}", op_name(op));
  const auto is_unsized = [&](Id part) { return shader.contents(part).any(Content::Unsized); };
  const Ids parts = shader[type].operands();
  if (is_array(shader, type) && is_unsized(parts[0])) fail("the elements of an array in a buffer need a size");
  if (op == Op::TypeStruct && !parts.empty() && std::any_of(parts.begin(), parts.end() - 1, is_unsized))
    fail("a run-time array has to be the last member of {}", describe(shader, type));
}

bool is_about_layout(const Inst& note) {
  constexpr Decoration layouts[] = {Decoration::Offset,     Decoration::MatrixStride, Decoration::ArrayStride,
                                    Decoration::RowMajor,   Decoration::ColMajor,     Decoration::Block,
                                    Decoration::BufferBlock};
  return !is_name(note.op) && std::ranges::count(layouts, decoration_of(note)) != 0;
}

Id copy_without_layout(Shader& shader, Id type) {
  SideTable<Id> copies;
  const auto copy = [&](Id part) {
    check_fits_buffer(shader, part);
    copies[part] = part;
    if (shader.op(part) != Op::TypeStruct && !is_array(shader, part)) return;
    SmallVector<Id> operands(shader[part].operands());
    for (size_t index = 0; index < (is_array(shader, part) ? 1 : operands.size()); ++index)
      operands[index] = copies.get(operands[index]);
    const Id made = shader.add_global(shader.op(part), {}, operands);
    copy_annotations(shader, part, made);
    remove_annotations_if(shader, made, is_about_layout);
    copies[part] = made;
  };
  describe_parts_first(shader, type, [&](Id part) { return static_cast<bool>(copies.get(part)); }, copy);
  return copies.get(type);
}

TypePacker::Shape shape_in(Shader& shader, Id type, ir::Layout layout) {
  return TypePacker(shader, rule_of(layout), false).shape(copy_without_layout(shader, type));
}

// Where the last part of a struct ends, with the padding that the decorations give it.
uint64_t declared_end(Shader& shader, Id structure) {
  BufferPart part{structure};
  while (shader.op(part.type) == Op::TypeStruct) {
    const std::vector<MemberLayout> members = member_layouts(shader, part.type);
    if (members.empty()) return part.offset;
    if (!std::ranges::all_of(members, [](const MemberLayout& member) { return member.offset.has_value(); }))
      fail("some members of {} have no offset", describe(shader, part.type));
    const auto last = std::ranges::max_element(members, {}, [](const MemberLayout& member) { return *member.offset; });
    part = part.at(shader, static_cast<uint32_t>(last - members.begin()));
  }
  if (is_array(shader, part.type))
    return part.offset + uint64_t{part.stride(shader)} * default_length(shader, part.type);
  return part.offset + matrix_size(shader, part.type, part.matrix)
                           .value_or(uint64_t{first_scalar_size(shader, part.type)} * lane_count(shader, part.type));
}

}  // namespace

Id lay_out(Shader& shader, Id type, ir::Layout layout) { return shape_in(shader, type, layout).type; }

Id append_laid_out(Shader& shader, Id structure, Id member, ir::Layout layout) {
  std::vector<Id> members(shader[structure].operands().begin(), shader[structure].operands().end());
  // A struct is padded to its alignment, which its own decorations do not show.
  const uint32_t padding =
      shader.op(members.back()) == Op::TypeStruct ? shape_in(shader, members.back(), layout).alignment : 1;
  const uint64_t padded_end = aligned_to(declared_end(shader, structure), padding);
  const uint64_t end = layout == ir::Layout::Scalar ? bytes_taken(shader, {structure}) : padded_end;
  const TypePacker::Shape added = shape_in(shader, member, layout);
  members.push_back(added.type);
  const Id copy = shader.add_global(Op::TypeStruct, {}, members);
  copy_annotations(shader, structure, copy);
  set_member_layout(shader, copy, static_cast<uint32_t>(members.size() - 1),
                    {block_bytes(aligned_to(end, added.alignment)), {added.matrix_stride}});
  return copy;
}

}  // namespace sheen
