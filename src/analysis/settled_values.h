#pragma once

#include <utility>

#include "analysis/analyses.h"

namespace sheen {

// Remembers the instructions for which no rewrite had anything to say, so that the next walk need not ask again while
// they and their operands stay as they were. It compares hashes, and not deeply: a mistake costs only an optimisation.
class SettledValues {
 public:
  // Since the last call for this instruction. Its operands must have been asked about first.
  bool has_changed(Id id, const Inst& inst, const UseCounts& uses) {
    uint32_t own = static_cast<uint32_t>(inst.op) << 16 | inst.flags.bits();
    uint32_t below = 0;
    for (const Id operand : inst.operands()) {
      own = mix_hash(own, operand.index * 2 + (uses.get(operand) > 1 ? 1 : 0));
      below = below * 31 + prints_.get(operand).own;
    }
    const Print print{own, below};
    return std::exchange(prints_[id], print) != print;
  }

 private:
  struct Print {
    uint32_t own = 0;
    uint32_t below = 0;
    bool operator==(const Print&) const = default;
  };

  SideTable<Print> prints_;
};

}  // namespace sheen
