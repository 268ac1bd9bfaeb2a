// Reads of memory that changes behind an invocation's back. A loop of them waits for another invocation, which is an
// effect although it writes nothing.
#pragma once

#include "analysis/memory.h"

namespace sheen {

enum class Changing : uint8_t {
  No,
  Coherent,  // a single read may go if it is unused
  Volatile,  // each read has to happen
};

// An op without one of these traits is never such a read.
inline constexpr Traits reads_or_samples = Trait::Reads | Trait::Expensive;

Changing changing_read(const Shader& shader, MemoryModel& memory, const Inst& inst);

}  // namespace sheen
