// The capabilities and extensions that SPIR-V's grammar names for ops and enumerants.
#pragma once

#include <algorithm>
#include <bit>
#include <spirv/unified1/spirv.hpp11>

#include "ir/grammar.h"
#include "ir/inst.h"

namespace sheen {

// An op or an enumerant.
struct Feature {
  constexpr explicit Feature(Op op) : value(static_cast<uint32_t>(op)) {}
  constexpr Feature(OperandKind kind, uint32_t enumerant) : group(static_cast<uint32_t>(kind) + 1), value(enumerant) {}
  constexpr explicit Feature(spv::Capability capability)
      : Feature(OperandKind::Capability, static_cast<uint32_t>(capability)) {}
  constexpr explicit Feature(spv::Decoration decoration)
      : Feature(OperandKind::Decoration, static_cast<uint32_t>(decoration)) {}

  auto operator<=>(const Feature&) const = default;

  uint32_t group = 0;  // 0 for ops
  uint32_t value;
};

// A quick test: if it holds, the feature needs no more than the capability Shader.
bool is_basic(Feature feature);
// Any one of these enables the feature. The most portable comes first.
SmallVector<spv::Capability> capabilities_for(Feature feature);
SmallVector<std::string_view> extensions_for(Feature feature, uint32_t version);
// The oldest SPIR-V that can declare it, with or without an extension.
uint32_t least_version_for(spv::Capability capability);

// Calls `action` with the Feature of a value, or with that of each bit of a mask.
template <class Action>
void for_each_enumerant(OperandKind kind, uint32_t word, Action action) {
  if (category(kind) == OperandCategory::ValueEnum) action(Feature(kind, word));
  if (category(kind) != OperandCategory::BitEnum) return;
  for (; word != 0; word -= std::bit_floor(word)) action(Feature(kind, std::bit_floor(word)));
}

// The same for all the operands of an instruction of the grammar.
template <class Action>
void for_each_enumerant(const Inst& inst, Action action) {
  std::span<const uint32_t> literals = inst.literals();
  size_t ids = inst.operands().size();
  for (ShapeCursor shape(inst.op); !literals.empty() && !shape.done();) {
    if (shape.at_id()) {
      if (ids-- == 0) return;
      shape.advance(0);
      continue;
    }
    const OperandKind kind = shape.kind();
    for_each_enumerant(kind, literals[0], action);
    shape.advance(literals[0]);
    literals = literals.subspan(std::max<size_t>(literal_width(kind, literals), 1));
  }
}

// A module names few capabilities, so a list is the cheapest set.
class CapabilitySet {
 public:
  bool has(spv::Capability capability) const { return std::ranges::find(members_, capability) != members_.end(); }
  std::span<const spv::Capability> members() const { return members_; }

  void add(ListView<spv::Capability> capabilities);
  // Where the grammar offers a choice of capabilities, this adds them all.
  void add_required_by(Feature feature) { add(capabilities_for(feature)); }
  // Adds a capability and those that it implicitly declares.
  void declare(spv::Capability capability);

 private:
  SmallVector<spv::Capability, 64> members_;
};

}  // namespace sheen
