// Turns accesses through derefs into accesses at byte offsets, for lower-explicit-io and lower-scratch.
#pragma once

#include <algorithm>

#include "passes/lower/aggregates.h"
#include "passes/lower/layout.h"
#include "sheen/lowering.h"

namespace sheen {

// Where a pointer leads: `offset` + `base` bytes into `memory`.
struct Address {
  Id memory;  // none if that is unknown
  Id offset;  // none for 0
  uint32_t base = 0;
  uint32_t alignment = 1;  // without `base`
  MemorySpace space = MemorySpace::Storage;
  Qualifiers qualifiers;
  MatrixLayout matrix;
  bool is_declared = false;  // its layout
  // `memory` is still a buffer's variable, and `offset` counts its descriptors.
  bool before_descriptor = false;
};

class AddressLowering {
 public:
  explicit AddressLowering(Shader& shader) : shader_(shader), counts_(shader) {}

  Layout& layout(bool is_declared) { return is_declared ? declared_ : packed_; }
  // Accesses through other variables stay.
  void add_variable(Id variable, Address address);
  // Makes every pointer of a mode a number, where it is chosen, compared or cast. Nothing of that mode may escape, and
  // `address` is what all have in common.
  void add_mode(Mode mode, const Address& address) { whole_modes_.emplace_back(mode, address); }

  bool run(Id function);

 private:
  const Address* common_address(Id pointer_type) const;
  bool split_pointer_params(Id function);

  Address address_of(Id pointer);
  Address origin_of(Id pointer);
  Address follow(Id deref, Address address);
  void step(Math& math, Address& address, Id index, Id stride, uint32_t stride_alignment = 1);
  void choose_descriptor(Math& math, Address& address, Id deref);

  bool visit(Id id);
  Id lower_pointer_arithmetic(Math& math, const Inst& inst);
  Id lower_array_length(Math& math, const Inst& inst, Address address);
  void lower_load_or_store(Math& math, Id id, Address address);
  void lower_atomic(Math& math, Id id, const Address& address);

  Shader& shader_;
  ScalarCounts counts_;
  Layout declared_{shader_, true};
  Layout packed_{shader_, false};
  SideTable<Address> addresses_;
  std::vector<std::pair<Mode, Address>> whole_modes_;
};

inline Modes mode_bit(MemorySpace space) {
  constexpr Modes bits[] = {modes::uniform, modes::storage, modes::physical, modes::push_constant,
                            modes::shared,  modes::local,   modes::local};
  return bits[static_cast<size_t>(space)];
}

// Of a scalar or a vector of numbers.
inline uint32_t size_in_bytes(const Shader& shader, Id type) {
  return lane_count(shader, type) * bit_width(shader, type) / 8;
}

// The access that starts so many bytes further on.
inline MemoryAccess advanced(MemoryAccess access, uint32_t bytes) {
  access.base += bytes;
  if (bytes != 0) access.alignment = std::min(access.alignment, bytes & (0 - bytes));
  return access;
}

// The literal of an AtomicMemory that does this.
inline uint32_t atomic_operation_number(Op op) {
  return static_cast<uint32_t>(std::ranges::find(atomic_operations, op) - std::begin(atomic_operations));
}

// A LoadMemory, StoreMemory or AtomicMemory; `more` follows the operands and `more_literals` the literals of `access`.
Id emit_access(Builder& builder, Op op, Id type, const MemoryAccess& access, Ids more = {}, Words more_literals = {});

}  // namespace sheen
