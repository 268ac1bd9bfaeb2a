#include "ir/grammar.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/error.h"

namespace sheen {
namespace {

struct KindInfo {
  uint32_t name_offset;
  uint16_t first_enumerant;
  uint16_t enumerant_count;
  OperandCategory category;
};

#include "generated/grammar_tables.inc"

constexpr std::array<std::string_view, op_count - grammar_op_count> own_op_names = {
    "Block", "Param", "If", "Loop", "Scope", "Exit", "ExitIf", "ExitUnless", "Removed", "Replaced"};

const KindInfo& kind_info(OperandKind kind) { return kinds[static_cast<size_t>(kind)]; }

bool holds_zero_byte(uint32_t word) { return ((word - 0x01010101) & ~word & 0x80808080) != 0; }

OperandKind first_half(OperandKind pair) {
  return pair == OperandKind::PairLiteralIntegerIdRef ? OperandKind::LiteralInteger : OperandKind::IdRef;
}

OperandKind second_half(OperandKind pair) {
  return pair == OperandKind::PairIdRefLiteralInteger ? OperandKind::LiteralInteger : OperandKind::IdRef;
}

}  // namespace

std::string_view op_name(Op op) {
  return is_grammar_op(op) ? &names[op_info(op).name_offset] : own_op_names[static_cast<size_t>(op) - grammar_op_count];
}

constinit const OpTables op_tables{ops, {ops_of_Core, ops_of_Glsl, ops_of_DebugInfo}};

OperandCategory category(OperandKind kind) { return kind_info(kind).category; }

std::string_view kind_name(OperandKind kind) { return &names[kind_info(kind).name_offset]; }

std::span<const Enumerant> enumerants_of(OperandKind kind) {
  return std::span(enumerants).subspan(kind_info(kind).first_enumerant, kind_info(kind).enumerant_count);
}

const Enumerant* find_enumerant(OperandKind kind, uint32_t value) {
  const std::span<const Enumerant> known = enumerants_of(kind);
  if (value < known.size() && known[value].value == value) return &known[value];  // the oldest have no gaps
  const auto found = std::ranges::lower_bound(known, value, {}, &Enumerant::value);
  return found != known.end() && found->value == value ? &*found : nullptr;
}

std::string_view enumerant_name(const Enumerant& enumerant) { return &names[enumerant.name_offset]; }

OperandKind ShapeCursor::kind() const {
  const OperandKind next = pending_.back().kind;
  return category(next) == OperandCategory::Composite ? first_half(next) : next;
}

void ShapeCursor::advance(uint32_t word) {
  const OperandSlot slot = pending_.back();
  if (slot.quantifier != Quantifier::Any) pending_.pop_back();
  switch (category(slot.kind)) {
    case OperandCategory::Id: break;
    case OperandCategory::Composite: pending_.push_back({second_half(slot.kind), Quantifier::One}); break;
    case OperandCategory::ValueEnum: push_parameters(slot.kind, word); break;
    case OperandCategory::BitEnum:
      // The parameters of the lowest bit come first, so they are pushed last.
      for (; word != 0; word -= std::bit_floor(word)) push_parameters(slot.kind, std::bit_floor(word));
      break;
    case OperandCategory::Literal:
      if (slot.kind == OperandKind::LiteralSpecConstantOpInteger) {
        const std::optional<Op> op = find_op(OpSet::Core, word);
        if (!op) fail<UnknownFeatureError>("unknown opcode {} in a SpecConstantOp", word);
        push(op_info(*op).slots);
      }
      break;
  }
}

void ShapeCursor::push(SlotRange range) {
  for (size_t index = range.count; index-- > 0;) pending_.push_back(slots[range.first + index]);
}

void ShapeCursor::push_parameters(OperandKind kind, uint32_t value) {
  const Enumerant* enumerant = find_enumerant(kind, value);
  if (enumerant == nullptr) fail<UnknownFeatureError>("unknown {} {}", kind_name(kind), value);
  push(enumerant->parameters);
}

size_t literal_width(OperandKind kind, std::span<const uint32_t> words) {
  if (kind == OperandKind::LiteralContextDependentNumber) return words.size();
  if (kind != OperandKind::LiteralString) return 1;
  const auto last = std::ranges::find_if(words, holds_zero_byte);
  return last == words.end() ? 0 : static_cast<size_t>(last - words.begin()) + 1;
}

}  // namespace sheen
