// Where the parts of input and output variables lie: at which location, or in which built-in, and in which component.
#pragma once

#include <vector>

#include "ir/types.h"

namespace sheen {

struct InterfacePlace {
  enum class Kind : uint8_t { Unplaced, Location, BuiltIn };

  Kind kind = Kind::Unplaced;
  uint32_t number = 0;     // of the location or the built-in
  uint32_t offset = 0;     // in locations, within a built-in too
  uint32_t component = 0;  // a 64-bit scalar takes two
};

class Interface {
 public:
  explicit Interface(const Shader& shader);

  // Whether the variable is an array with an element for each vertex or primitive. That index moves no place.
  bool is_per_vertex(Id variable) const { return per_vertex_.get(variable); }
  // What one vertex has of it.
  Id type_of(Id variable) const;
  InterfacePlace place_of(Id variable) const;

  // How many locations a type takes. 0 if that is not known, or it cannot be an input or output.
  uint32_t locations(Id type) const { return locations_.get(type); }
  // The place of a member, element, column or component of what lies at `whole`.
  InterfacePlace part(InterfacePlace whole, Id type, uint32_t index) const;
  // The places of all the scalars of one vertex, in order. Empty if its type has no count of locations.
  std::vector<InterfacePlace> scalars(Id variable) const;

 private:
  uint32_t count_locations(Id type) const;

  const Shader& shader_;
  SideTable<bool> per_vertex_;
  SideTable<uint32_t> locations_;
};

// Whether an invocation may see the outputs of others, as in tessellation control, task and mesh shaders.
bool shares_outputs(const Shader& shader);
bool declares_invariant(const Shader& shader);

}  // namespace sheen
