// Follows the marks of unwritten values, scalar by scalar, to whatever matters: a branch, an address, memory or the
// next stage. Copying such a value, or computing with it in vain, does no harm.
#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen::linting {

// A bit for each scalar of a value. One with more than 64 has all the bits or none.
using Scalars = uint64_t;

// `possible` holds `likely`, which holds `certain`.
struct Unwritten {
  Scalars certain = 0;  // on every path
  // On a path that one branch decides on. Any later branch may be there to rule that path out, so this holds only in
  // the code that runs under the same conditions.
  Scalars likely = 0;
  Scalars possible = 0;
  Scalars spoiled = 0;  // those of `possible` that were computed from something certain, which no later branch excuses
  uint32_t region = 0;  // of that code
  bool is_computed = false;
  Id mark;
  Id read;  // of the marked variable, by which the value came
  Id path;  // the branch or exit that makes it likely

  int strength() const { return int{certain != 0} + int{likely != 0} + int{spoiled != 0} + int{possible != 0}; }

  template <class Function>
  Unwritten mapped(Function function) const {
    Unwritten result = *this;
    for (Scalars* scalars : {&result.certain, &result.likely, &result.possible, &result.spoiled})
      *scalars = function(*scalars);
    return result;
  }

  // The stronger of the two gives the explanation.
  void operator|=(const Unwritten& other) {
    const Unwritten before = *this;
    if (other.strength() > strength()) *this = other;
    certain = before.certain | other.certain;
    likely = before.likely | other.likely;
    possible = before.possible | other.possible;
    spoiled = before.spoiled | other.spoiled;
  }
};

struct UnwrittenUse {
  Id user;
  Unwritten value;
  Scalars all;  // that the value has
};

// In program order. Every Delivery that matters is among them, written or not.
std::vector<UnwrittenUse> find_unwritten_uses(Shader& shader, Id function);

}  // namespace sheen::linting
