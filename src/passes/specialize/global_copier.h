#pragma once

#include "passes/specialize/blueprint.h"
#include "support/small_vector.h"

namespace sheen {

// Copies each global when it is first asked for, and fixes and folds specialisation constants on the way.
class GlobalCopier {
 public:
  GlobalCopier(const Blueprint& blueprint, Shader& target, std::span<const SpecBits> values, Unset unset)
      : blueprint_(blueprint), source_(blueprint.shader), target_(target), values_(values), unset_(unset) {}

  // Anything but a global must have been mapped.
  Id copy_of(Id id) {
    const Id copy = copies_.get(id);
    return copy || !id ? copy : copy_with_operands(id);
  }
  void map(Id original, Id copy) { copies_[original] = copy; }
  // For an entry point, an execution mode or the like, which is in a list of its own.
  Id copy_outside_globals(Id id);
  Location copy_of(Location location) {
    return location == last_location_ ? last_location_copy_ : copy_new_location(location);
  }
  // Annotations are copied at the end, since they may name what comes later.
  void annotate_later(Id original) {
    if (source_.first_annotation(original)) annotated_.push_back(original);
  }
  void finish();

  bool changed() const { return changed_; }
  // For an instruction of the copy, whose arrays may have gained a length. Returns what replaces an access that is now
  // out of bounds, and throws if an array is built from another number of elements.
  Id fit_to_lengths(Op op, Id type, Ids operands, Words path) const {
    return sized_an_array_ ? fit_to_new_lengths(op, type, operands, path) : Id{};
  }

 private:
  bool precedes(Id first, Id second) const {
    return blueprint_.places_from_end.get(first) > blueprint_.places_from_end.get(second);
  }
  Id fit_to_new_lengths(Op op, Id type, Ids operands, Words path) const;
  Location copy_new_location(Location location);
  Id copy_with_operands(Id root);
  Id copy_global(Id id);
  Id copy_forward_declaration(Id id);
  Id declare(Id original, Op op, Id type, Ids operands, Words literals);
  Id known_value(Id id, Id type, Ids operands);
  void keep_decorations(Id original, Id constant);
  void check_length(Id original, Id length);
  void check_workgroup_size() const;
  SmallVector<Id> copied_operands(Id id);

  const Blueprint& blueprint_;
  const Shader& source_;
  Shader& target_;
  std::span<const SpecBits> values_;
  Unset unset_;
  SideTable<Id> copies_;
  std::vector<Id> pending_;
  std::vector<Id> incomplete_;
  std::vector<Id> annotated_;
  std::vector<Id> located_;
  Location last_location_ = Location::None;
  Location last_location_copy_ = Location::None;
  bool changed_ = false;
  bool sized_an_array_ = false;
};

}  // namespace sheen
