#include "glsl/check/locations.h"

#include <algorithm>

#include "glsl/check/block_layout.h"
#include "glsl/check/extents.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

// The inputs of a shader, or its outputs of one index.
class LocationSpace {
 public:
  explicit LocationSpace(Checker& checker) : checker_(checker) {}

  // Returns the location after it.
  uint32_t occupy(const Type* type, const Qualifiers& qualifiers, Name name, Location location) {
    claim_ = {.name = name, .location = location, .interpolation = qualifiers.flags & compared_qualifiers};
    next_ = *qualifiers.layout.location;
    has_failed_ = false;
    walk(type, qualifiers.layout.component.value_or(0));
    return next_;
  }

  // The first run of free locations from `first` on that fits the type.
  uint32_t find_room(const Type* type, uint32_t first) {
    next_ = 0;
    is_counting_ = true;
    has_failed_ = false;
    walk(type, 0);
    is_counting_ = false;
    for (uint32_t at = first; at < first + next_ && at < slots_.size(); ++at) {
      if (slots_[at].components != 0) first = at + 1;
    }
    return first;
  }

 private:
  static constexpr QualifierSet compared_qualifiers =
      (interpolation_qualifiers - Qualifier::Smooth) | auxiliary_qualifiers;

  struct Slot {
    Name name{};
    Location location{};
    QualifierSet interpolation;
    Base base = Base::None;
    uint32_t components = 0;  // a mask
  };

  void walk(const Type* type, uint32_t component) {
    if (type->has_members()) {
      if (type->members().empty()) has_failed_ = true;
      for (size_t index = 0; index < type->members().size() && !has_failed_; ++index)
        walk(type->members()[index].type, 0);
    } else if (type->is_array() || type->is_matrix()) {
      const uint32_t count = type->is_array() ? current_length(type) : type->columns;
      for (uint32_t index = 0; index < count && !has_failed_; ++index) walk(indexed_type(type), component);
    } else {
      const uint32_t words = type->rows * (bit_width(type->base) == 64 || type->is_reference() ? 2U : 1U);
      const uint32_t mask = ((1U << words) - 1) << component;
      take(mask & 0xF, type->base);
      if (words > 4) take(mask >> 4, type->base);
    }
  }

  void take(uint32_t components, Base base) {
    const uint32_t at = next_++;
    if (at >= limits::locations) {
      if (!is_counting_)
        checker_.messages.error(claim_.location, "this needs more than the limit of {} locations", limits::locations);
      has_failed_ = true;
    }
    if (is_counting_ || has_failed_) return;
    if (at >= slots_.size()) slots_.resize(at + 1);
    Slot& slot = slots_[at];
    const bool is_alike = is_floating(slot.base) == is_floating(base) && bit_width(slot.base) == bit_width(base) &&
                          slot.interpolation == claim_.interpolation;
    if (slot.components != 0 && ((slot.components & components) != 0 || !is_alike)) {
      checker_.messages.error(
          claim_.location, "'{}' shares location {} with '{}'{}", checker_.names[claim_.name], at,
          checker_.names[slot.name],
          (slot.components & components) != 0 ? "" : ", but not its kind of number or its interpolation");
      checker_.messages.note(slot.location, "that is declared here");
      has_failed_ = true;
    }
    slot = {claim_.name, claim_.location, claim_.interpolation, base, slot.components | components};
  }

  Checker& checker_;
  std::vector<Slot> slots_;
  Slot claim_;
  uint32_t next_ = 0;
  bool has_failed_ = false;
  bool is_counting_ = false;
};

const Type* type_for_one_vertex(const Checker& checker, const Variable& variable) {
  const bool is_arrayed = variable.type->is_array() && is_arrayed_interface(checker.dialect.stage, variable.qualifiers);
  return is_arrayed ? variable.type->element : variable.type;
}

// If one member of a block has a location, SPIR-V wants one on each, and none on the block.
bool place_interface(Checker& checker, LocationSpace& space, Variable& variable) {
  const Type* type = type_for_one_vertex(checker, variable);
  LayoutValue& location = variable.qualifiers.layout.location;
  const auto is_placed = [](const Member& member) { return static_cast<bool>(member.qualifiers.layout.location); };
  if (!type->is_block() || std::ranges::none_of(type->members(), is_placed)) {
    const Name name = variable.name ? variable.name : without_arrays(type)->structure->name;
    if (location) space.occupy(type, variable.qualifiers, name, variable.location);
    return static_cast<bool>(location);
  }
  uint32_t next = std::exchange(location, {}).value_or(0);
  for (Member& member : type->members()) {
    if (!is_placed(member)) member.qualifiers.layout.location = next;
    next = space.occupy(member.type, member.qualifiers, member.name, member.location);
  }
  return true;
}

bool is_built_in_interface(const Variable& variable) {
  const Type* element = without_arrays(variable.type);
  const bool has_members = element->is_block() && !element->members().empty();
  return variable.builtin != 0 || (has_members && element->members()[0].builtin != 0);
}

void assign_locations_of(Checker& checker, Storage storage) {
  LocationSpace spaces[2] = {LocationSpace(checker), LocationSpace(checker)};
  std::vector<Variable*> unplaced;
  for (Variable* variable : checker.globals) {
    if (variable->storage() != storage || variable->type->is_error() || is_built_in_interface(*variable)) continue;
    if (!place_interface(checker, spaces[variable->qualifiers.layout.index.value_or(0)], *variable))
      unplaced.push_back(variable);
  }
  uint32_t next = 0;
  for (Variable* variable : unplaced) {
    if (!checker.compilation.options.auto_locations || variable->qualifiers.decorations != nullptr) continue;
    const Type* type = type_for_one_vertex(checker, *variable);
    variable->qualifiers.layout.location = spaces[0].find_room(type, next);
    next = spaces[0].occupy(type, variable->qualifiers, variable->name, variable->location);
  }
}

}  // namespace

void assign_locations(Checker& checker) {
  for (const Storage storage : {Storage::Input, Storage::Output, Storage::TileImage})
    assign_locations_of(checker, storage);
}

}  // namespace sheen::glsl
