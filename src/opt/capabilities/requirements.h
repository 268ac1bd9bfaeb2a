// The capabilities that SPIR-V's grammar names for ops and enumerants.
#pragma once

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "ir/grammar.h"
#include "support/id.h"

namespace sheen {

// A module names few capabilities, so a list is the cheapest set.
class CapabilitySet {
 public:
  bool has(spv::Capability capability) const { return std::ranges::find(members_, capability) != members_.end(); }
  std::span<const spv::Capability> members() const { return members_; }

  void add(ListView<spv::Capability> capabilities);
  // Where the grammar offers a choice of capabilities, these add them all.
  void add_required_by(Op op);
  void add_required_by(OperandKind kind, uint32_t value);
  // Adds a capability and those that it implicitly declares.
  void declare(spv::Capability capability);

 private:
  SmallVector<spv::Capability, 64> members_;
};

}  // namespace sheen
