#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/bit_set.h"

namespace sheen {

// SPIR-V's opcodes without their "Op", then GLSL.std.450, then NonSemantic.Shader.DebugInfo.100, then Sheen's own:
// the lowered forms (ir/lowered.h) and the rest.
enum class Op : uint16_t {
#include "generated/op_names.inc"
  // Structured control flow; see ir/control_flow.h. Function and Switch are reused from SPIR-V.
  Block,
  Param,
  If,
  Loop,
  Scope,
  Exit,
  ExitIf,
  ExitUnless,
  // What is left of an instruction after Shader::remove and Shader::replace.
  Removed,
  Replaced,
};

inline constexpr size_t grammar_op_count = static_cast<size_t>(Op::Block);
inline constexpr size_t op_count = static_cast<size_t>(Op::Replaced) + 1;

std::string_view op_name(Op op);

// What the grammar does not say about an op.
enum class Trait : uint16_t {
  Reads = 1 << 0,             // its result depends on memory, or on other state that changes
  Writes = 1 << 1,            // it has an effect, so it stays even when its result is unused
  Convergent = 1 << 2,        // it depends on which invocations run it, so it never moves or merges across constructs
  Speculatable = 1 << 3,      // it is harmless to run where the program would not have
  Expensive = 1 << 4,         // it costs a GPU many times what an addition does
  Commutative = 1 << 5,       // its first two operands may swap
  Componentwise = 1 << 6,     // each component of its result comes from the same component of each operand
  ConstantOperands = 1 << 7,  // some of its operands have to be constants
  Terminator = 1 << 8,        // it ends its block
  Construct = 1 << 9,         // it owns blocks
  Weak = 1 << 10,             // debug information: it keeps nothing alive and must not influence any pass
  Type = 1 << 11,
  Constant = 1 << 12,  // a constant, specialisation constants included
  Unlisted = 1 << 13,  // no rules: it reads and writes everything, is convergent and lets pointers escape
};
template <>
inline constexpr bool is_bit_enum<Trait> = true;
using Traits = BitSet<Trait>;

struct TraitTable {
  Traits of[op_count];
};
extern const TraitTable trait_table;

inline Traits traits(Op op) { return trait_table.of[static_cast<size_t>(op)]; }
inline bool has_trait(Op op, Traits any_of) { return traits(op).any(any_of); }

// An extended instruction that has no op of its own.
constexpr bool is_ext_inst(Op op) { return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR; }

}  // namespace sheen
