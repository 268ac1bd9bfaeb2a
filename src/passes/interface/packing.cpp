#include "passes/interface/packing.h"

#include <algorithm>
#include <numeric>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/glsl_type_name.h"
#include "passes/interface/sites.h"
#include "passes/specialize/values.h"

namespace sheen {
namespace {

constexpr uint32_t register_bytes = 16;
constexpr size_t most_reported_members = 200'000;

}  // namespace

uint32_t block_bytes(uint64_t bytes) {
  if (bytes > UINT32_MAX) fail("a block would take 4 GiB or more");
  return static_cast<uint32_t>(bytes);
}

uint32_t default_length(Shader& shader, Id array) {
  if (shader.op(array) != Op::TypeArray) return 1;
  const Id given = shader[array].operand(1);
  const Inst& length = shader[shader.op(given) == Op::SpecConstantOp ? default_values(shader).get(given) : given];
  return length.op == Op::Constant || length.op == Op::SpecConstant ? std::max(length.literal(0), 1U) : 1;
}

void set_member_layout(Shader& shader, Id type, uint32_t index, const MemberLayout& layout) {
  set_member_decoration(shader, type, index, spv::Decoration::Offset, layout.offset.value_or(0));
  if (layout.matrix.stride == 0) return;
  set_member_decoration(shader, type, index, spv::Decoration::MatrixStride, layout.matrix.stride);
  if (!layout.matrix.row_major && !find_member_decoration(shader, type, index, spv::Decoration::ColMajor))
    shader.annotate(
        shader.create(Op::MemberDecorate, {}, {type}, {index, static_cast<uint32_t>(spv::Decoration::ColMajor)}));
}

TypePacker::Shape TypePacker::shape(Id type) {
  const auto describe = [&](Id part) {
    const Shape by_columns = shape_of(part, false);
    shapes_[part] = {by_columns, by_columns.matrix_stride != 0 ? shape_of(part, true) : by_columns};
  };
  describe_parts_first(shader_, type, [&](Id part) { return static_cast<bool>(shapes_.get(part)[0].type); }, describe);
  return shapes_.get(type)[0];
}

uint32_t TypePacker::aggregate_alignment(uint32_t of_parts) const {
  return rule_ == PackingRule::Std140 || rule_ == PackingRule::Hlsl ? std::max(of_parts, register_bytes) : of_parts;
}

TypePacker::Shape TypePacker::vector_shape(Id type, uint32_t lanes) {
  const uint32_t scalar = first_scalar_size(shader_, type);
  const bool is_tight = rule_ == PackingRule::Scalar || rule_ == PackingRule::Hlsl;
  return {is_bool(shader_, type) ? vector_type(shader_, word_type(shader_), lanes) : type, uint64_t{scalar} * lanes,
          is_tight ? scalar : scalar * (lanes == 3 ? 4 : lanes)};
}

TypePacker::Shape TypePacker::shape_of(Id type, bool row_major) {
  if (is_pointer(shader_, type) || is_scalar(shader_, scalar_type(shader_, type)))
    return vector_shape(type, lane_count(shader_, type));
  if (is_array(shader_, type)) return array_shape(type, row_major);
  if (shader_.op(type) == Op::TypeStruct) return struct_shape(type);
  if (shader_.op(type) != Op::TypeMatrix) fail("a block cannot hold a {}", glsl_type_name(shader_, type));
  const uint32_t columns = element_count(shader_, type);
  const uint32_t rows = element_count(shader_, element_type(shader_, type, 0));
  const Shape line = vector_shape(type, row_major ? columns : rows);
  const uint32_t alignment = aggregate_alignment(line.alignment);
  const uint64_t stride = aligned_to(line.size, alignment);
  const uint64_t last = rule_ == PackingRule::Hlsl ? line.size : stride;
  return {type, stride * ((row_major ? rows : columns) - 1) + last, alignment, block_bytes(stride)};
}

TypePacker::Shape TypePacker::array_shape(Id type, bool row_major) {
  const Shape element = shapes_.get(shader_[type].operand(0))[row_major];
  const uint32_t alignment = aggregate_alignment(element.alignment);
  const uint32_t declared = declared_stride(shader_, type).value_or(0);
  uint32_t stride = block_bytes(aligned_to(element.size, alignment));
  if (keep_gaps_ && declared > stride && declared % alignment == 0) stride = declared;
  Id array = type;
  if (stride != declared || element.type != shader_[type].operand(0)) {
    SmallVector<Id> operands(shader_[type].operands());
    operands[0] = element.type;
    array = shader_.add_global(shader_.op(type), {}, operands);
    decorate(shader_, array, spv::Decoration::ArrayStride, {stride});
  }
  const uint64_t last = rule_ == PackingRule::Hlsl || rule_ == PackingRule::Scalar ? element.size : stride;
  return {array, block_bytes(uint64_t{stride} * (default_length(shader_, type) - 1) + last), alignment,
          element.matrix_stride};
}

// HLSL lets a vector start anywhere, unless it would then lie across two registers.
uint64_t TypePacker::place_member(uint64_t start, const Shape& member, Id type) const {
  const uint64_t offset = aligned_to(start, member.alignment);
  const bool straddles = offset % register_bytes + member.size > register_bytes;
  return rule_ == PackingRule::Hlsl && is_vector(shader_, type) && straddles ? aligned_to(offset, register_bytes)
                                                                             : offset;
}

TypePacker::Shape TypePacker::struct_shape(Id type) {
  const std::vector<MemberLayout> declared = member_layouts(shader_, type);
  std::vector<uint32_t> order(declared.size());
  std::iota(order.begin(), order.end(), 0U);
  if (keep_gaps_) std::ranges::stable_sort(order, {}, [&](uint32_t index) { return declared[index].offset; });

  SmallVector<Id> members(shader_[type].operands());
  std::vector<MemberLayout> wanted = declared;
  Shape whole{type, 0, aggregate_alignment(1)};
  bool differs = false;
  for (const uint32_t index : order) {
    const Shape member = shapes_.get(members[index])[declared[index].matrix.row_major];
    const uint64_t start = std::max<uint64_t>(whole.size, keep_gaps_ ? declared[index].offset.value_or(0) : 0);
    const uint32_t offset = block_bytes(place_member(start, member, members[index]));
    differs |= std::exchange(members[index], member.type) != member.type;
    differs |= std::exchange(wanted[index].offset, offset) != offset;
    differs |= std::exchange(wanted[index].matrix.stride, member.matrix_stride) != member.matrix_stride;
    whole.size = offset + member.size;
    whole.alignment = std::max(whole.alignment, member.alignment);
  }
  if (rule_ != PackingRule::Scalar) whole.size = aligned_to(whole.size, whole.alignment);
  if (!differs) return whole;

  whole.type = shader_.add_global(Op::TypeStruct, {}, members);
  copy_annotations(shader_, type, whole.type);
  for (uint32_t index = 0; index < members.size(); ++index) {
    // An array that may grow has to come last.
    const bool may_grow = is_array(shader_, members[index]) && element_count(shader_, members[index]) == 0;
    if (may_grow && index != order.back())
      fail("{} has an array whose length is a specialisation constant", describe(shader_, type));
    set_member_layout(shader_, whole.type, index, wanted[index]);
  }
  return whole;
}

Id NamedStructPacker::packed(Id type) {
  const auto describe = [&](Id part) {
    const bool is_named = shader_.op(part) == Op::TypeStruct && name_of(shader_, part) == name_;
    has_found_ |= is_named;
    packed_[part] = is_named ? packer_.packed(part) : with_packed_parts(part);
  };
  describe_parts_first(shader_, type, [&](Id part) { return static_cast<bool>(packed_.get(part)); }, describe);
  return packed_.get(type);
}

Id NamedStructPacker::with_packed_parts(Id type) {
  if (!is_array(shader_, type) && shader_.op(type) != Op::TypeStruct) return type;
  SmallVector<Id> operands(shader_[type].operands());
  std::vector<uint32_t> changed;
  for (uint32_t index = 0; index < (is_array(shader_, type) ? 1 : operands.size()); ++index) {
    const Id part = packed_.get(operands[index]);
    if (std::exchange(operands[index], part) != part) changed.push_back(index);
  }
  if (changed.empty()) return type;
  const Id copy = shader_.add_global(shader_.op(type), {}, operands);
  copy_annotations(shader_, type, copy);
  for (const uint32_t index : changed) check_fit(copy, index);
  return copy;
}

void NamedStructPacker::check_fit(Id type, uint32_t index) const {
  const BufferPart whole{type};
  const BufferPart part = whole.at(shader_, index);
  const uint64_t end = part.offset + bytes_taken(shader_, part);
  const auto starts_inside = [&](const MemberLayout& member) {
    return member.offset > part.offset && member.offset < end;
  };
  if (is_array(shader_, type) ? end > whole.stride(shader_)
                              : std::ranges::any_of(member_layouts(shader_, type), starts_inside))
    fail("'{}' would run into what follows it; pack the whole block instead", name_);
}

std::string path_to_member(const Shader& shader, std::string_view path, Id type, uint32_t member) {
  const std::string_view name = member_name(shader, type, member);
  return name.empty() ? formatted("{}.{}", path, member) : formatted("{}.{}", path, name);
}

uint32_t bytes_taken(Shader& shader, BufferPart part) {
  part.offset = 0;
  while (element_type(shader, part.type, 0)) {
    uint32_t last =
        (is_array(shader, part.type) ? default_length(shader, part.type) : element_count(shader, part.type)) - 1;
    if (shader.op(part.type) == Op::TypeStruct) {
      const std::vector<MemberLayout> members = member_layouts(shader, part.type);
      last = static_cast<uint32_t>(std::ranges::max_element(members, {}, &MemberLayout::offset) - members.begin());
    }
    part = part.at(shader, last);
  }
  return block_bytes(part.offset + (shader.op(part.type) == Op::TypeStruct ? 0 : first_scalar_size(shader, part.type)));
}

InterfaceSite site_of_part(Shader& shader, InterfaceSite block, std::string name, BufferPart part) {
  block.name = std::move(name);
  block.offset = block_bytes(part.offset);
  block.size = bytes_taken(shader, part);
  if (is_array(shader, part.type)) block.array_stride = part.stride(shader);
  if (part.matrix.stride != 0) block.matrix_stride = part.matrix.stride;
  return block;
}

void report_members(Shader& shader, const InterfaceMove& blocks, BufferPart from, BufferPart to,
                    std::vector<InterfaceMove>& moves) {
  struct Pair {
    std::string name;
    BufferPart from;
    BufferPart to;
  };
  size_t visited = 0;
  for (std::vector<Pair> pending{{blocks.from.name, from, to}}; !pending.empty();) {
    if (++visited > most_reported_members) fail("a block has more than {} members", most_reported_members);
    const Pair pair = take_last(pending);
    const Id type = pair.from.type;
    if (shader.op(type) == Op::TypeStruct) {
      for (uint32_t index = element_count(shader, type); index-- > 0;) {
        pending.push_back(
            {path_to_member(shader, pair.name, type, index), pair.from.at(shader, index), pair.to.at(shader, index)});
      }
      continue;
    }
    moves.push_back(
        {site_of_part(shader, blocks.from, pair.name, pair.from), site_of_part(shader, blocks.to, pair.name, pair.to)});
    if (is_array(shader, type) &&
        (is_array(shader, shader[type].operand(0)) || shader.op(shader[type].operand(0)) == Op::TypeStruct))
      pending.push_back({pair.name + "[0]", pair.from.at(shader, 0), pair.to.at(shader, 0)});
  }
}

}  // namespace sheen
