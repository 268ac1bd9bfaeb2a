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

Changing changing_read(const Shader& shader, MemoryModel& memory, const Inst& inst);

}  // namespace sheen
