#pragma once

#include <functional>

#include "passes/edit/math.h"

namespace sheen {

// How to pass a value to a label as any number of other values.
struct ParamSplit {
  using Parts = SmallVector<Id>;

  // Whether to split this Param, and if so the types of its parts.
  std::function<bool(Id param, Parts& types)> choose;
  // At each edge: appends the parts of `value`.
  std::function<void(Math&, Id param, Id value, Parts& parts)> split;
  // After the label.
  std::function<Id(Math&, Id param, Ids parts)> join;
};

// The function's own parameters stay as they are.
bool split_params(Shader& shader, Id function, const ParamSplit& how);

}  // namespace sheen
