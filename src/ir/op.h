#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ir/signature.h"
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

// What an op may do, and what passes may do with it.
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
  Outline = 1 << 14,   // a block, a construct or an exit
};
template <>
inline constexpr bool is_bit_enum<Trait> = true;
using Traits = BitSet<Trait>;

// The groups of ops that code treats alike. An op may be in several, or in none.
enum class Family : uint64_t {
  BasicType = 1ULL << 0,   // void, a number, a vector, a matrix or a handle of an image or sampler
  Conversion = 1ULL << 1,  // between numbers
  Logic = 1ULL << 2,       // on booleans, and Select
  IntegerComparison = 1ULL << 3,
  FloatComparison = 1ULL << 4,
  FloatTest = 1ULL << 5,  // IsNan and IsInf
  BitField = 1ULL << 6,
  BitScan = 1ULL << 7,   // counts, finds or reverses bits
  Extended = 1ULL << 8,  // integer arithmetic that also gives the carry or the high half
  IntegerDot = 1ULL << 9,
  Scaling = 1ULL << 10,  // a vector or matrix times a scalar
  MatrixProduct = 1ULL << 11,
  Geometry = 1ULL << 12,     // float arithmetic that mixes the components of its operands
  Std450 = 1ULL << 13,       // from GLSL.std.450
  Rounding = 1ULL << 14,     // to a whole number
  FloatMinMax = 1ULL << 15,  // and clamps
  Pack = 1ULL << 16,
  Unpack = 1ULL << 17,
  Interpolation = 1ULL << 18,
  Derivative = 1ULL << 19,
  CoreAtomic = 1ULL << 20,
  FloatAtomic = 1ULL << 21,
  Sampling = 1ULL << 22,
  Gather = 1ULL << 23,
  Fetch = 1ULL << 24,
  StorageImageAccess = 1ULL << 25,
  DepthComparison = 1ULL << 26,  // a sampling or gather that takes a reference
  Projective = 1ULL << 27,
  Sparse = 1ULL << 28,  // an image access that also gives a residency code
  Vote = 1ULL << 29,    // ballots included
  BallotQuery = 1ULL << 30,
  Broadcast = 1ULL << 31,
  Shuffle = 1ULL << 32,    // reads another invocation's value, each from its own source
  Reduction = 1ULL << 33,  // scans included
  RayQuery = 1ULL << 34,
  LoweredBuffer = 1ULL << 35,
  LoweredMemory = 1ULL << 36,
  LoweredIo = 1ULL << 37,
  LoweredBuiltIn = 1ULL << 38,
  LoweredRegister = 1ULL << 39,
};
template <>
inline constexpr bool is_bit_enum<Family> = true;
using Families = BitSet<Family>;

// All that Sheen knows of an op beyond the grammar. ir/op_table.cpp has the records.
struct OpRecord {
  Families families;
  Traits traits;
  signatures::Signature signature;
};

struct OpTable {
  OpRecord of[op_count];
  Traits traits_of[op_count];  // again, densely, since every walk asks for them
};
extern const OpTable op_table;

inline const OpRecord& record_of(Op op) { return op_table.of[static_cast<size_t>(op)]; }
inline Traits traits(Op op) { return op_table.traits_of[static_cast<size_t>(op)]; }
inline bool has_trait(Op op, Traits any_of) { return traits(op).any(any_of); }
inline bool in_family(Op op, Families any_of) { return record_of(op).families.any(any_of); }

inline bool is_comparison(Op op) { return in_family(op, Family::IntegerComparison | Family::FloatComparison); }
inline bool is_atomic(Op op) { return in_family(op, Family::CoreAtomic | Family::FloatAtomic); }
inline bool is_interpolation(Op op) { return in_family(op, Family::Interpolation); }

// An extended instruction that has no op of its own.
constexpr bool is_ext_inst(Op op) { return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR; }

}  // namespace sheen
