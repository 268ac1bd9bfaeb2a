// The operand shapes and enumerants of SPIR-V, generated from SPIRV-Headers at build time.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ir/op.h"
#include "support/small_vector.h"

namespace sheen {

enum class OperandKind : uint8_t {
#include "generated/operand_kind_names.inc"
};

enum class OperandCategory : uint8_t { Id, Literal, ValueEnum, BitEnum, Composite };
enum class Quantifier : uint8_t { One, Optional, Any };
enum class OpSet : uint8_t { Core, Glsl, DebugInfo, Lowered };

// What follows an op's leading ids. Only Optional and Mixed need a ShapeCursor to tell ids from literals.
enum class ShapeTail : uint8_t { None, AnyIds, AnyLiterals, Optional, Mixed };

struct OperandSlot {
  OperandKind kind;
  Quantifier quantifier;
};

struct SlotRange {
  uint16_t first;
  uint16_t count;
};

struct OpInfo {
  uint32_t name_offset;
  SlotRange slots;  // without the result and its type
  uint16_t number;  // within its set
  OpSet set;
  bool has_type;
  bool has_result;
  uint8_t leading_ids;
  ShapeTail tail;
};

struct Enumerant {
  uint32_t value;
  uint32_t name_offset;
  SlotRange parameters;
};

inline bool is_grammar_op(Op op) { return static_cast<size_t>(op) < grammar_op_count; }

// Open to view because the reader and writer ask about every instruction several times.
struct OpTables {
  const OpInfo* infos;
  std::span<const uint16_t> by_number[3];  // for each OpSet: the Op plus one, or 0
};
extern const OpTables op_tables;

inline const OpInfo& op_info(Op grammar_op) { return op_tables.infos[static_cast<size_t>(grammar_op)]; }
inline std::optional<Op> find_op(OpSet set, uint32_t number) {
  const std::span<const uint16_t> known = op_tables.by_number[static_cast<size_t>(set)];
  if (number >= known.size() || known[number] == 0) return std::nullopt;
  return static_cast<Op>(known[number] - 1);
}

OperandCategory category(OperandKind kind);
std::string_view kind_name(OperandKind kind);
std::span<const Enumerant> enumerants_of(OperandKind kind);
const Enumerant* find_enumerant(OperandKind kind, uint32_t value);
std::string_view enumerant_name(const Enumerant& enumerant);

// Steps through the operands of one instruction in SPIR-V's order. An enumerant brings its parameters with it, and the
// opcode of a SpecConstantOp its operands. Pairs come as their two halves.
class ShapeCursor {
 public:
  explicit ShapeCursor(Op grammar_op) { push(op_info(grammar_op).slots); }

  bool done() const { return pending_.empty(); }
  bool may_end() const { return done() || pending_.back().quantifier != Quantifier::One; }
  OperandKind kind() const;
  bool at_id() const { return category(kind()) == OperandCategory::Id; }

  // Moves past one operand, given its first word. Throws UnknownFeatureError if the grammar lacks that enumerant.
  void advance(uint32_t word);

 private:
  void push(SlotRange range);
  void push_parameters(OperandKind kind, uint32_t value);

  SmallVector<OperandSlot, 32> pending_;  // the next one last
};

// How many words the operand of this kind at the front of `words` takes, or 0 if it is a string that does not end.
size_t literal_width(OperandKind kind, std::span<const uint32_t> words);

}  // namespace sheen
