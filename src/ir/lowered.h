// The operands of the ops that SPIR-V cannot hold (lowered.grammar.json, docs/reference/lowering.md).
#pragma once

#include <string_view>

#include "ir/shader.h"

namespace sheen {

inline bool is_lowered(Op op) {
  return in_family(op, Family::LoweredBuffer | Family::LoweredMemory | Family::LoweredIo | Family::LoweredBuiltIn |
                           Family::LoweredRegister);
}
// For messages: the name of the pass that makes such an instruction.
std::string_view lowering_that_makes(const Inst& lowered);

// What an access's first operand is: a descriptor in Uniform and Storage, an address in Global, and else a variable.
enum class MemorySpace : uint8_t { Uniform, Storage, Global, PushConstant, Shared, Scratch, Table };

enum class MemoryQualifier : uint8_t { Coherent = 1 << 0, Volatile = 1 << 1, Nontemporal = 1 << 2, InBounds = 1 << 3 };
template <>
inline constexpr bool is_bit_enum<MemoryQualifier> = true;
using Qualifiers = BitSet<MemoryQualifier>;

// In the order of the enumerants of the operand kind AtomicOperation.
inline constexpr Op atomic_operations[] = {
    Op::AtomicLoad, Op::AtomicStore,   Op::AtomicExchange, Op::AtomicCompareExchange,
    Op::AtomicIAdd, Op::AtomicISub,    Op::AtomicSMin,     Op::AtomicUMin,
    Op::AtomicSMax, Op::AtomicUMax,    Op::AtomicAnd,      Op::AtomicOr,
    Op::AtomicXor,  Op::AtomicFAddEXT, Op::AtomicFMinEXT,  Op::AtomicFMaxEXT};

inline bool is_memory_access(Op op) { return in_family(op, Family::LoweredMemory); }

// Where a LoadMemory, StoreMemory or AtomicMemory goes: `offset` + `base` bytes into `memory`.
struct MemoryAccess {
  Id memory;
  Id offset;
  MemorySpace space = MemorySpace::Storage;
  uint32_t base = 0;
  uint32_t alignment = 1;  // of the whole address
  Qualifiers qualifiers;
};
inline MemoryAccess memory_access(const Inst& inst) {
  return {inst.operand(0), inst.operand(1), static_cast<MemorySpace>(inst.literal(0)),
          inst.literal(1), inst.literal(2), static_cast<MemoryQualifier>(inst.literal(3))};
}
inline bool is_volatile_access(const Inst& inst) {
  return is_memory_access(inst.op) && memory_access(inst).qualifiers.any(MemoryQualifier::Volatile);
}
inline Op atomic_operation(const Inst& atomic) { return atomic_operations[atomic.literal(4)]; }
// The type that an access reads or writes.
inline Id accessed_type(const Shader& shader, const Inst& access) {
  return access.type ? access.type : shader.type_of(access.operand(2));
}

// These have the operands variable, vertex and offset, and the literals location (or built-in) and component.
inline bool is_interface_access(Op op) { return in_family(op, Family::LoweredIo | Family::LoweredBuiltIn); }

}  // namespace sheen
