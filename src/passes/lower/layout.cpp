#include "passes/lower/layout.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "support/error.h"

namespace sheen {

using spv::Decoration;

Qualifiers qualifier_of(Decoration decoration) {
  if (decoration == Decoration::Volatile) return MemoryQualifier::Volatile;
  return decoration == Decoration::Coherent ? MemoryQualifier::Coherent : Qualifiers{};
}

Id Layout::compute(Op op, Id first, Id second) {
  const std::optional<uint64_t> left = scalar_bits(shader_, first);
  const std::optional<uint64_t> right = scalar_bits(shader_, second);
  if (!left || !right) {
    if (op == Op::IAdd && (left == 0U || right == 0U)) return left ? second : first;
    return shader_.intern(Op::SpecConstantOp, word_type(shader_), {first, second}, {op_info(op).number});
  }
  uint64_t result = op == Op::IAdd ? *left + *right : *left * *right;
  if (op == Op::UDiv) result = *left / *right;
  if ((result | *left | *right) >> 32 != 0) fail("a variable of 4 GiB or more cannot be lowered to offsets");
  return uint_constant(shader_, static_cast<uint32_t>(result));
}

Id Layout::round_up(Id size, uint32_t multiple) {
  const Id factor = uint_constant(shader_, multiple);
  return compute(Op::IMul, compute(Op::UDiv, compute(Op::IAdd, size, uint_constant(shader_, multiple - 1)), factor),
                 factor);
}

Id Layout::word_array(Id size) {
  const Id padded = compute(Op::IAdd, size, uint_constant(shader_, 3));
  Id words = compute(Op::UDiv, padded, uint_constant(shader_, 4));
  if (scalar_bits(shader_, words) == 0U) words = uint_constant(shader_, 1);
  return shader_.intern(Op::TypeArray, {}, {word_type(shader_), words});
}

Id Layout::step(Id type, MatrixLayout matrix) {
  const std::optional<uint32_t> declared = declared_stride(shader_, type, matrix);
  return is_declared_ && declared ? uint_constant(shader_, *declared) : infos_.get(shader_[type].operand(0)).size;
}

Id Layout::stride(Id type, MatrixLayout matrix) {
  info(type);
  return step(type, matrix);
}

Id Layout::pointer_stride(Id pointer_type) {
  info(pointee_type(shader_, pointer_type));
  return step(pointer_type);
}

const Layout::Info& Layout::info(Id type) {
  const auto is_known = [&](Id id) { return static_cast<bool>(infos_.get(id).size); };
  describe_parts_first(shader_, type, is_known, [&](Id id) { infos_[id] = describe(id); });
  return infos_.get(type);
}

Layout::Info Layout::describe(Id type) {
  const Inst& inst = shader_[type];
  if (inst.op == Op::TypeStruct) return describe_struct(type);
  const Id element = element_type(shader_, type, 0);
  if (!element) return {uint_constant(shader_, first_scalar_size(shader_, type)), first_scalar_size(shader_, type)};
  Id count = uint_constant(shader_, element_count(shader_, type));
  if ((inst.op == Op::TypeArray || inst.op == Op::TypeVectorIdEXT) && element_count(shader_, type) == 0) {
    count = inst.operand(1);
    if (!scalar_bits(shader_, count) && bit_width(shader_, shader_.type_of(count)) != 32)
      count = shader_.intern(Op::SpecConstantOp, word_type(shader_), {count}, {op_info(Op::SConvert).number});
  }
  return {compute(Op::IMul, count, step(type)), infos_.get(element).alignment};
}

Layout::Info Layout::describe_struct(Id type) {
  const std::span<const Id> types = shader_[type].operands();
  Info whole{uint_constant(shader_, 0), 1, std::vector<Member>(types.size())};
  for (const Id id : annotations_of(shader_, type)) {
    const Inst& note = shader_[id];
    if (note.op == Op::MemberDecorate) whole.members[note.literal(0)].qualifiers |= qualifier_of(decoration_of(note));
  }
  const std::vector<MemberLayout> declared =
      is_declared_ ? member_layouts(shader_, type) : std::vector<MemberLayout>(types.size());
  for (size_t index = 0; index < types.size(); ++index) {
    Member& part = whole.members[index];
    const Info& held = infos_.get(types[index]);
    part.matrix = declared[index].matrix;
    part.offset =
        declared[index].offset ? uint_constant(shader_, *declared[index].offset) : round_up(whole.size, held.alignment);
    const std::optional<uint64_t> padded = matrix_size(shader_, types[index], part.matrix);
    const Id size = padded ? uint_constant(shader_, static_cast<uint32_t>(*padded)) : held.size;
    // Declared offsets may come in any order.
    const Id end = compute(Op::IAdd, part.offset, size);
    if (!scalar_bits(shader_, end) || scalar_bits(shader_, end) > scalar_bits(shader_, whole.size)) whole.size = end;
    whole.alignment = std::max(whole.alignment, held.alignment);
  }
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

}  // namespace sheen
