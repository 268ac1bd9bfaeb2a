// Finds and reports what a GPU would let pass.
#pragma once

#include <string_view>

#include "execute/interpreter/workgroup.h"

namespace sheen::run::cpu {

[[noreturn]] void fault(const Subgroup& group, const Step& step, uint32_t lane, std::string_view cause);

// An undefined value may be computed with and copied freely, since optimisers do both. These are the uses that count.
enum class Use : uint8_t { Branch, ReadAddress, WriteAddress, VisibleWrite };
void report_undefined(const Subgroup& group, const Step& step, Mask lanes, Use use);

// Returns the active ones among the `undefined` lanes, unless the use is a fault.
inline Mask check_use(const Subgroup& group, const Step& step, Mask undefined, Use use) {
  const Mask lanes = undefined & group.active;
  if (lanes != 0) [[unlikely]] {
    report_undefined(group, step, lanes, use);
  }
  return lanes;
}

// One lane's access to memory.
struct Access {
  uint32_t lane = 0;
  uint64_t address = 0;
  uint64_t size = 0;
  bool atomic = false;
};

// Unless it is a fault, returns whether the zero that a read gives counts as defined.
bool out_of_bounds(const Subgroup& group, const Step& step, Mode mode, const Access& access, bool writes);

// For a region with a shadow, these look for races. The first returns whether what is read is defined.
bool watch_read(const Subgroup& group, const Step& step, const Region& region, const Access& access);
void watch_write(const Subgroup& group, const Step& step, const Region& region, const Access& access, Written kind,
                 bool changes_bits);

}  // namespace sheen::run::cpu
