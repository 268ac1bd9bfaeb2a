#include "spirv/decoder.h"

#include "support/error.h"

namespace sheen {

void Decoder::report_out_of_bound(uint32_t id) const { fail("id %{} is outside the bound {}", id, binary.id_bound()); }

void Decoder::report_undefined(uint32_t id) {
  if (entry(id).kind == IdKind::Label) fail("%{} is a label, which cannot be used here", id);
  fail("%{} is not defined before this use", id);
}

void Decoder::report_not_a_type(uint32_t id) { fail("%{} is not a type", id); }

IdEntry& Decoder::define(uint32_t id, IdKind kind, Id meaning) {
  IdEntry& defined = entry(id);
  if (defined.kind > IdKind::Foreseen) fail("%{} is defined twice", id);
  defined.kind = kind;
  defined.id = meaning;
  return defined;
}

void Decoder::foresee(const RawInst& raw) {
  if (!op_info(raw.op).has_type) return;
  const Inst& type = shader[lookup_type(raw.word(0))];
  define(raw.word(1), IdKind::Foreseen).wide = type.op == Op::TypeInt && type.literal(0) == 64;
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
      (info.tail != ShapeTail::Mixed && operands.size() == info.leading_ids)) {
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
  const IdKind kind = entry(operands[0]).kind;
  if (kind != IdKind::GlslSet && kind != IdKind::DebugSet) return operands;
  const std::optional<Op> op = find_op(kind == IdKind::GlslSet ? OpSet::Glsl : OpSet::DebugInfo, operands[1]);
  if (!op && entry(operands[0]).id) return operands;  // a later revision of the debug information
  if (!op) {
    fail<UnknownFeatureError>("unknown {} instruction {}", kind == IdKind::GlslSet ? "GLSL.std.450" : "debug",
                              operands[1]);
  }
  decoded.op = *op;
  return operands.subspan(2);
}

void Decoder::sort_operands(Decoded& decoded, std::span<const uint32_t> operands) {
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
