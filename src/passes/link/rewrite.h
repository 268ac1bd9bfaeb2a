// Edits to the varyings of one stage.
#pragma once

#include "passes/link/varyings.h"

namespace sheen::linking {

// Where a scalar is from now on: in a lane of a variable, in a constant, or nowhere.
struct Home {
  Id holder;
  uint32_t lane = 0;
};

// A variable of its own for some of a leaf's lanes, at the leaf's place.
Id declare_leaf(Varyings& varyings, const Leaf& leaf, uint32_t lanes);

// Removes the varying, and sends its accesses to the `homes` of the stage's scalars. A whole one must have no loads.
void rehome(Varyings& varyings, const Varying& varying, std::span<const Home> homes);

// Turns an output that only its own invocation reads into a private variable, if SPIR-V allows that.
bool make_private(Varyings& outputs, const Varying& varying);

}  // namespace sheen::linking
