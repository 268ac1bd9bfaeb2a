#include "api/editing/buffer_layout.h"

#include "analysis/layout.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "passes/interface/packing.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Decoration;

struct Placed {
  Id type;
  uint64_t size = 0;
  uint32_t alignment = 1;
  uint32_t matrix_stride = 0;  // of a matrix, or of arrays of them
};

uint32_t aligned_bytes(uint64_t bytes, uint32_t alignment) {
  const uint64_t rounded_up = (bytes + alignment - 1) / alignment * alignment;
  if (rounded_up > UINT32_MAX) fail("a buffer's type takes 4 GiB or more");
  return static_cast<uint32_t>(rounded_up);
}

// One that awaits specialisation counts with its default, as in GLSL.
uint64_t default_length(const Shader& shader, Id array) {
  if (shader.op(array) == Op::TypeRuntimeArray) return 0;
  const Inst& length = shader[shader[array].operand(1)];
  if (length.op != Op::Constant && length.op != Op::SpecConstant)
    fail("an array whose length is computed by specialisation cannot be laid out");
  return length.literal(0);
}

class Placer {
 public:
  Placer(Shader& shader, ir::Layout layout) : shader_(shader), layout_(layout) {}

  Placed place(Id type) {
    describe_parts_first(
        shader_, type, [&](Id part) { return static_cast<bool>(placed_.get(part).type); },
        [&](Id part) { placed_[part] = place_one(part); });
    return placed_.get(type);
  }

  // Returns where the member ends.
  uint64_t put_member(Id structure, uint32_t index, const Placed& member, uint64_t earliest) {
    const uint32_t offset = aligned_bytes(earliest, member.alignment);
    set_member_offset(shader_, structure, index, offset);
    if (member.matrix_stride != 0) {
      shader_.annotate(
          shader_.create(Op::MemberDecorate, {}, {structure}, {index, static_cast<uint32_t>(Decoration::ColMajor)}));
      shader_.annotate(shader_.create(Op::MemberDecorate, {}, {structure},
                                      {index, static_cast<uint32_t>(Decoration::MatrixStride), member.matrix_stride}));
    }
    return offset + member.size;
  }

  uint32_t aggregate_alignment(uint32_t of_parts) const {
    return layout_ == ir::Layout::Std140 ? std::max(of_parts, 16U) : of_parts;
  }

 private:
  Placed place_one(Id type) {
    const Op op = shader_.op(type);
    if (op == Op::TypeInt || op == Op::TypeFloat ||
        (is_pointer(shader_, type) && shader_.contents(type).any(Content::PhysicalPointer))) {
      const uint32_t bytes = first_scalar_size(shader_, type);
      return {type, bytes, bytes};
    }
    if (op == Op::TypeStruct) return place_struct(type);
    if (op != Op::TypeVector && op != Op::TypeMatrix && !is_array(shader_, type))
      fail("a buffer cannot hold a {}", op_name(op));
    const Placed element = placed_.get(shader_[type].operand(0));
    const uint32_t count = element_count(shader_, type);
    if (op == Op::TypeVector)
      return {type, element.size * count, element.alignment * (layout_ == ir::Layout::Scalar ? 1 : count == 2 ? 2 : 4)};
    const uint32_t alignment = aggregate_alignment(element.alignment);
    const uint32_t stride = aligned_bytes(element.size, alignment);
    if (op == Op::TypeMatrix) return {type, uint64_t{stride} * count, alignment, stride};
    if (shader_.contents(element.type).any(Content::Unsized)) fail("the elements of an array in a buffer need a size");
    const Id copy = shader_.add_global(op, {}, shader_[type].operands());
    shader_[copy].operand(0) = element.type;
    decorate(shader_, copy, Decoration::ArrayStride, {stride});
    const uint64_t length = default_length(shader_, type);
    // In the scalar layout, no padding follows the last element.
    const uint64_t unpadded = layout_ == ir::Layout::Scalar && length != 0 ? stride - element.size : 0;
    return {copy, aligned_bytes(stride * length - unpadded, 1), alignment, element.matrix_stride};
  }

  Placed place_struct(Id type) {
    const Ids members = shader_[type].operands();
    const Id copy = shader_.add_global(Op::TypeStruct, {}, members);
    copy_annotations(shader_, type, copy);
    remove_annotations_if(shader_, copy, [](const Inst& note) {
      constexpr Decoration old[] = {Decoration::Offset,   Decoration::MatrixStride, Decoration::RowMajor,
                                    Decoration::ColMajor, Decoration::Block,        Decoration::BufferBlock};
      return !is_name(note.op) && std::ranges::count(old, decoration_of(note)) != 0;
    });
    uint64_t end = 0;
    uint32_t alignment = 1;
    for (uint32_t index = 0; index < members.size(); ++index) {
      const Placed& member = placed_.get(members[index]);
      if (index + 1 < members.size() && shader_.contents(member.type).any(Content::Unsized))
        fail("a run-time array has to be the last member of {}", describe(shader_, type));
      shader_[copy].operand(index) = member.type;
      end = put_member(copy, index, member, end);
      alignment = std::max(alignment, member.alignment);
    }
    alignment = aggregate_alignment(alignment);
    return {copy, layout_ == ir::Layout::Scalar ? end : aligned_bytes(end, alignment), alignment};
  }

  Shader& shader_;
  ir::Layout layout_;
  SideTable<Placed> placed_;
};

// Where the last part of a struct ends, with the padding that the decorations give it.
uint64_t declared_end(const Shader& shader, Id structure) {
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
    return part.offset + declared_stride(shader, part.type).value_or(0) * default_length(shader, part.type);
  return part.offset + matrix_size(shader, part.type, part.matrix)
                           .value_or(uint64_t{first_scalar_size(shader, part.type)} * lane_count(shader, part.type));
}

}  // namespace

Id lay_out(Shader& shader, Id type, ir::Layout layout) { return Placer(shader, layout).place(type).type; }

Id append_laid_out(Shader& shader, Id structure, Id member, ir::Layout layout) {
  Placer placer(shader, layout);
  std::vector<Id> members(shader[structure].operands().begin(), shader[structure].operands().end());
  // A struct is padded to its alignment, which its own decorations do not show.
  const uint32_t padding = shader.op(members.back()) == Op::TypeStruct ? placer.place(members.back()).alignment : 1;
  const uint32_t padded_end = aligned_bytes(declared_end(shader, structure), padding);
  const uint32_t end = layout == ir::Layout::Scalar ? bytes_taken(shader, {structure}) : padded_end;
  const Placed placed = placer.place(member);
  members.push_back(placed.type);
  const Id copy = shader.add_global(Op::TypeStruct, {}, members);
  copy_annotations(shader, structure, copy);
  placer.put_member(copy, static_cast<uint32_t>(members.size() - 1), placed, end);
  return copy;
}

}  // namespace sheen
