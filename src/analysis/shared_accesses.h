// What code does to the memory that other invocations see. Code in two arms of one if runs in no particular order, so a
// pass must not move into them what ran one after the other and could tell.
#pragma once

#include "analysis/memory.h"

namespace sheen {

struct SharedAccesses {
  bool reads = false;
  bool writes = false;

  void operator|=(SharedAccesses other) {
    reads |= other.reads;
    writes |= other.writes;
  }
  bool any() const { return reads || writes; }
  bool conflict_with(SharedAccesses other) const { return (writes && other.any()) || (reads && other.writes); }
};

// Of the instruction itself, without what is inside it.
SharedAccesses shared_accesses(const Shader& shader, MemoryModel& memory, const Inst& inst);
// Of `first` and the rest of its block, at any depth. Long code counts as writing.
SharedAccesses shared_accesses_from(const Shader& shader, MemoryModel& memory, Id first);

}  // namespace sheen
