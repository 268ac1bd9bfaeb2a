// Numbers the scalars of a value from 0, depth first, so that any part of it is a range.
#pragma once

#include <compare>

#include "ir/types.h"

namespace sheen::linking {

struct Origin {
  Id value;
  uint32_t scalar = 0;

  auto operator<=>(const Origin&) const = default;
};

class ScalarNumbers {
 public:
  explicit ScalarNumbers(const Shader& shader);

  // 0 for a type that is too large or deep for an interface, or that awaits specialisation. So whatever recurses on
  // a counted type has a bound.
  uint32_t count(Id type) const { return sizes_.get(type).count; }
  // Where a part of a counted type starts.
  uint32_t first(Id type, Words path) const;
  // Looks through the instructions that only move scalars.
  Origin trace(Origin origin) const;

 private:
  struct Size {
    uint32_t count = 0;
    uint32_t depth = 0;
  };

  Size measure(Id type) const;
  Origin step_back(Origin origin) const;
  Origin among(Ids parts, uint32_t scalar) const;

  const Shader& shader_;
  SideTable<Size> sizes_;
};

}  // namespace sheen::linking
