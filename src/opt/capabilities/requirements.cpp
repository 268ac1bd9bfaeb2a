#include "opt/capabilities/requirements.h"

namespace sheen {
namespace {

struct Requirement {
  uint32_t key;
  spv::Capability capability;
};

constexpr uint32_t key_of(Op op) { return static_cast<uint32_t>(op); }
// A bit mask may be any word, but those that fit are told apart exactly and the rest only ever add capabilities.
constexpr uint32_t key_of(OperandKind kind, uint32_t value) {
  constexpr uint32_t largest_value = 0xFFFFFF;
  return static_cast<uint32_t>(kind) << 24 | std::min(value, largest_value);
}

#include "generated/requirements.inc"

static_assert(std::ranges::is_sorted(op_requirements, {}, &Requirement::key));
static_assert(std::ranges::is_sorted(enumerant_requirements, {}, &Requirement::key));

void add_rows(CapabilitySet& set, std::span<const Requirement> table, uint32_t key) {
  for (const Requirement& row : std::ranges::equal_range(table, key, {}, &Requirement::key)) set.add({row.capability});
}

}  // namespace

void CapabilitySet::add(ListView<spv::Capability> capabilities) {
  for (const spv::Capability capability : capabilities) {
    if (!has(capability)) members_.push_back(capability);
  }
}

void CapabilitySet::add_required_by(Op op) { add_rows(*this, op_requirements, key_of(op)); }

void CapabilitySet::add_required_by(OperandKind kind, uint32_t value) {
  add_rows(*this, enumerant_requirements, key_of(kind, value));
}

void CapabilitySet::declare(spv::Capability capability) {
  size_t next = members_.size();
  add({capability});
  for (; next < members_.size(); ++next)
    add_required_by(OperandKind::Capability, static_cast<uint32_t>(members_[next]));
}

}  // namespace sheen
