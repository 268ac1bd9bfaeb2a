#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "ir/op.h"
#include "support/bit_set.h"
#include "support/id.h"

namespace sheen {

// The decorations that passes reason about. Floats keep their rounding, NaNs and infinities unless a flag of
// `fast_math_requests` gives freedoms. Each other float flag takes one away.
enum class Flag : uint16_t {
  RelaxedPrecision = 1 << 0,
  NonUniform = 1 << 1,
  NoSignedWrap = 1 << 2,
  NoUnsignedWrap = 1 << 3,
  // What passes must respect, resolved from decorations, execution modes and options when a shader is read.
  KeepNaN = 1 << 4,
  KeepInf = 1 << 5,
  KeepSignedZero = 1 << 6,
  NoReciprocal = 1 << 7,
  NoContract = 1 << 8,
  NoReassociate = 1 << 9,
  NoTransform = 1 << 10,
  FloatMode = 1 << 11,  // it rounds or flushes as the evaluator does not: leave its arithmetic alone
  // What the writer says about the float flags.
  NoContraction = 1 << 12,
  FastMathMode = 1 << 13,
  // It carries a decoration that Sheen has no rules for. It may be deleted when unused, but not rewritten or merged.
  Pinned = 1 << 14,
  FastMathDefault = 1 << 15,  // the module's FPFastMathDefault applies to it
};
template <>
inline constexpr bool is_bit_enum<Flag> = true;
using Flags = BitSet<Flag>;

inline constexpr Flags keep_special_floats = Flag::KeepNaN | Flag::KeepInf | Flag::KeepSignedZero;
inline constexpr Flags keep_rounding = Flag::NoReciprocal | Flag::NoContract | Flag::NoReassociate | Flag::NoTransform;
inline constexpr Flags exact_float = keep_special_floats | keep_rounding;
inline constexpr Flags fast_math_requests = Flag::FastMathMode | Flag::FastMathDefault;
inline constexpr Flags float_flags = exact_float | fast_math_requests | Flag::FloatMode | Flag::NoContraction;
inline constexpr Flags wrap_flags = Flag::NoSignedWrap | Flag::NoUnsignedWrap;

// The freedoms that no pass may take with an instruction that has these flags.
constexpr Flags withheld_freedoms(Flags flags) {
  return (flags.any(fast_math_requests) ? flags : flags | (exact_float - Flag::KeepSignedZero)) & exact_float;
}

// An index into a shader's table of SourceLocation.
enum class Location : uint32_t { None };

struct SourceLocation {
  Id file;  // a String (from OpLine) or a DebugSource (from DebugLine)
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t end_line = 0;
  uint32_t end_column = 0;
  Id scope;       // a lexical scope of the debug information
  Id inlined_at;  // a DebugInlinedAt

  bool operator==(const SourceLocation&) const = default;
};

// How near an instruction is to code that the rules have not been tried on. It is only a hint, with which `simplify`
// spares most of an inlined or specialised copy a second search.
enum class Novelty : uint8_t {
  None,
  InOperand,  // the latest `simplify` met an operand of it for the first time
  JustSeen,   // the latest `simplify` met it for the first time
  Unseen,     // it is new, its operands have changed, or a rule waits for them to lose other users
};

// One instruction. Its ids and its literal words are two lists, each in SPIR-V's order, so that no pass needs the
// grammar to find the ids. An instruction never moves: references to it outlive any change to the shader.
class Inst {
 public:
  Op op;
  Flags flags;
  Id type;  // none if it has no result, or is itself a type, block or construct
  Id prev;  // the instructions of a block form a ring through the Block
  Id next;

  bool has(Traits any_of) const { return has_trait(op, any_of); }
  bool removed() const { return op == Op::Removed || op == Op::Replaced; }

  std::span<Id> operands() { return {storage_, operand_count_}; }
  std::span<const Id> operands() const { return {storage_, operand_count_}; }
  Id& operand(size_t index) { return operands()[index]; }
  Id operand(size_t index) const { return operands()[index]; }

  std::span<uint32_t> literals() { return {literal_storage(), literal_count_}; }
  std::span<const uint32_t> literals() const { return {literal_storage(), literal_count_}; }
  uint32_t literal(size_t index) const { return literals()[index]; }

  Location location() const { return op == Op::Block ? Location::None : static_cast<Location>(place_); }
  void set_location(Location location) {
    if (op != Op::Block) place_ = static_cast<uint32_t>(location) & place_mask;
  }

  Novelty novelty() const { return static_cast<Novelty>(novelty_); }
  void set_novelty(Novelty novelty) { novelty_ = static_cast<uint32_t>(novelty) & 3; }

  // The construct or function that a Block belongs to.
  Id owner() const {
    assert(op == Op::Block);
    return Id{place_};
  }
  void set_owner(Id owner) {
    assert(op == Op::Block);
    place_ = owner.index & place_mask;
  }

 private:
  friend class Shader;
  static constexpr uint32_t place_mask = (1U << 30) - 1;

  uint32_t* literal_storage() const { return static_cast<uint32_t*>(static_cast<void*>(storage_ + operand_count_)); }

  Id* storage_;  // the operands, then the literals
  uint32_t place_ : 30;
  uint32_t novelty_ : 2;
  uint16_t operand_count_;
  uint16_t literal_count_;
};

static_assert(sizeof(Inst) <= 32);

}  // namespace sheen
