// Which uses of pointers AddressLowering can follow.
#pragma once

#include "analysis/memory.h"
#include "passes/lower/aggregates.h"
#include "sheen/lowering.h"

namespace sheen {

inline bool derives_pointer(Op op) { return is_access_chain(op) || op == Op::PtrAccessChain || op == Op::CopyObject; }
inline bool compares_pointers(Op op) { return op == Op::PtrEqual || op == Op::PtrNotEqual || op == Op::PtrDiff; }
inline bool is_pointer_value(const Shader& shader, Id id) { return is_pointer(shader, shader.type_of(id)); }

// For a Load, a Store or an atomic.
bool can_lower_access(const Shader& shader, ScalarCounts& counts, const Inst& access);

// Where pointers go that it cannot follow.
struct Escapes {
  explicit Escapes(Shader& shader);

  Modes modes = 0;          // in which any does, or comes from there
  SideTable<bool> escapes;  // by variable: its address does, or meets another in a Select or a Param
  SideTable<bool> used;
  SideTable<bool> written;
};

}  // namespace sheen
