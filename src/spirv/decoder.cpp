#include "spirv/decoder.h"

#include "ir/debug_info.h"
#include "support/error.h"

namespace sheen {
namespace {

bool has_later_operands(Op op, size_t count) {
  const OpInfo& info = op_info(op);
  return count > info.slots.count && info.tail != ShapeTail::AnyIds && op != Op::DebugTypeEnum;
}

// Whether these words are one of the commonest decorations, and just its parameters.
bool is_common_decoration(std::span<const uint32_t> words) {
  using enum spv::Decoration;
  if (words.empty()) return false;
  switch (static_cast<spv::Decoration>(words[0])) {
    case Block:
    case ColMajor:
    case RowMajor:
    case NonWritable: return words.size() == 1;
    case Offset:
    case ArrayStride:
    case MatrixStride:
    case Binding:
    case DescriptorSet:
    case Location: return words.size() == 2;
    default: return false;
  }
}

// Whether this is one of the commonest ops with an irregular shape, in a form that is plainly right: its leading ids,
// and then only literals.
bool is_plainly_sorted(Op op, std::span<const uint32_t> operands) {
  const auto is_string_from = [&](size_t first) {
    return operands.size() > first &&
           literal_width(OperandKind::LiteralString, operands.subspan(first)) == operands.size() - first;
  };
  switch (op) {
    case Op::Name: return is_string_from(1);
    case Op::MemberName: return is_string_from(2);
    case Op::Constant: return !operands.empty();
    case Op::Variable:
      return operands.size() == 1 && static_cast<spv::StorageClass>(operands[0]) == spv::StorageClass::Function;
    case Op::Decorate: return is_common_decoration(operands.subspan(1));
    case Op::MemberDecorate: return operands.size() > 2 && is_common_decoration(operands.subspan(2));
    case Op::SelectionMerge: return operands.size() == 2 && operands[1] == 0;
    default: return false;
  }
}

}  // namespace

void Decoder::report_out_of_bound(uint32_t id) const { fail("id %{} is outside the bound {}", id, binary.id_bound()); }

void Decoder::report_undefined(uint32_t id) {
  if (entry(id).kind == IdKind::Label) fail("%{} is a label, which cannot be used here", id);
  fail("%{} is not defined before this use", id);
}

void Decoder::report_not_a_type(uint32_t id) {
  if (!entry(id).id) report_undefined(id);
  fail("%{} is not a type", id);
}

void Decoder::report_defined_twice(uint32_t id) { fail("%{} is defined twice", id); }

IdEntry& Decoder::define(uint32_t id, IdKind kind, Id meaning) {
  IdEntry& defined = claim(id, kind);
  defined.id = meaning;
  if (const Inst& type = shader[meaning]; type.has(Trait::Type)) {
    defined.is_type = true;
    defined.is_wide_type = type.op == Op::TypeInt && type.literal(0) == 64;
  }
  return defined;
}

Decoded Decoder::decode(const RawInst& raw) {
  Decoded decoded{raw.op};
  size_t first = 0;
  if (op_info(raw.op).has_type) decoded.type = raw.word(first++);
  if (op_info(raw.op).has_result) decoded.result = raw.word(first++);
  std::span<const uint32_t> operands = raw.words.subspan(first);
  if (is_ext_inst(raw.op)) operands = flatten(decoded, operands);

  const OpInfo& info = op_info(decoded.op);
  if (operands.size() < info.leading_ids) RawInst::report_missing_operand();
  if (info.tail == ShapeTail::AnyIds || info.tail == ShapeTail::AnyLiterals ||
      (info.tail != ShapeTail::Mixed && operands.size() == info.leading_ids) ||
      is_plainly_sorted(decoded.op, operands)) {
    const size_t id_count = info.tail == ShapeTail::AnyIds ? operands.size() : info.leading_ids;
    decoded.ids = operands.first(id_count);
    decoded.literals = operands.subspan(id_count);
  } else {
    sort_operands(decoded, operands);
  }
  return decoded;
}

std::span<const uint32_t> Decoder::flatten(Decoded& decoded, std::span<const uint32_t> operands) {
  if (operands.size() < 2) RawInst::report_missing_operand();
  IdEntry& set = entry(operands[0]);
  const std::optional<Op> op = find_op(set.kind == IdKind::GlslSet ? OpSet::Glsl : OpSet::DebugInfo, operands[1]);
  switch (set.kind) {
    case IdKind::GlslSet:
      if (!op) fail<UnknownFeatureError>("unknown GLSL.std.450 instruction {}", operands[1]);
      break;
    case IdKind::DebugSet:
      if (op && !has_later_operands(*op, operands.size() - 2)) break;
      // What a later revision adds stays an ExtInst, and needs an import.
      if (!set.id) set.id = shader.intern(Op::ExtInstImport, {}, {}, string_words(debug_set));
      return operands;
    case IdKind::OlderDebugSet:
      // Only what stands in functions has the same form in both sets.
      if (op == Op::DebugScope || op == Op::DebugNoScope || op == Op::DebugDeclare || op == Op::DebugValue) break;
      return operands;
    default: return operands;
  }
  decoded.op = *op;
  return operands.subspan(2);
}

[[gnu::noinline]] void Decoder::sort_operands(Decoded& decoded, std::span<const uint32_t> operands) {
  ids_.clear();
  literals_.clear();
  ShapeCursor shape(decoded.op);
  while (!operands.empty()) {
    if (shape.done()) fail("there are more operands than it takes");
    const bool is_id = shape.at_id();
    const size_t width = is_id ? 1 : literal_width(shape.kind(), operands);
    if (width == 0) fail("a string does not end");
    (is_id ? ids_ : literals_).append(operands.first(width));
    shape.advance(operands[0]);
    operands = operands.subspan(width);
  }
  if (!shape.may_end()) RawInst::report_missing_operand();
  decoded.ids = ids_;
  decoded.literals = literals_;
}

Id Decoder::create(const Decoded& decoded) {
  SmallVector<Id> operands;
  for (const uint32_t id : decoded.ids) operands.push_back(lookup(id));
  return shader.create(decoded.op, {}, operands, decoded.literals);
}

}  // namespace sheen
