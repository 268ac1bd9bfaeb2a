// Taking accesses to structs, arrays and matrices apart.
#pragma once

#include "passes/edit/math.h"
#include "support/side_table.h"

namespace sheen {

// Whether SPIR-V lets a value of this type be taken apart and put together.
bool can_take_apart(const Shader& shader, Id type);

// How many scalars each type holds.
class ScalarCounts {
 public:
  explicit ScalarCounts(const Shader& shader) : shader_(shader) {}

  // Small enough to keep in registers.
  bool is_small(Id type) { return !is_aggregate(shader_, type) || of(type) <= 128; }
  // Small enough, and of a known size, to access one element at a time.
  bool can_unroll(Id type) { return !is_aggregate(shader_, type) || of(type) < unknown; }

 private:
  static constexpr uint32_t unknown = 0x10000;  // or more
  uint32_t of(Id type);

  const Shader& shader_;
  SideTable<uint32_t> counts_;
};

// The memory operands of a Load or a Store, or of one side of a CopyMemory.
struct AccessOperands {
  uint32_t mask = 0;
  uint32_t alignment = 0;
  Id scope;

  bool has(spv::MemoryAccessMask any_of) const { return (mask & static_cast<uint32_t>(any_of)) != 0; }
};
// `reading` chooses the side of a CopyMemory.
AccessOperands access_operands(const Inst& access, bool reading);

// Replaces a Load or Store of a composite with one for each element.
void split_access(Shader& shader, Id access);

// Leaves `math` where the loop's work belongs, and returns the counter, which stays below `count`.
Id open_counted_loop(Math& math, Id first, Id count, Id step);

// Copies between places whose types differ in their layout at most. A large array is copied in a loop.
void emit_copy(Math& math, ScalarCounts& counts, Id to, Id from, const AccessOperands& writing = {},
               const AccessOperands& reading = {});

}  // namespace sheen
