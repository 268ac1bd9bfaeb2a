// Runs an entry point of a shader and of its optimised form on the same generated inputs (docs/guide/testing.md).
#pragma once

#include <string>

#include "execute/equivalence/recipe.h"
#include "ir/shader.h"

namespace sheen::run {

struct Verdict {
  enum class Kind : uint8_t { Same, Different, Unchecked };

  Kind kind = Kind::Unchecked;
  std::string detail;  // what was compared, what differs, or why nothing could be
  Recipe recipe;       // of the inputs that show the difference
};

// Operands must be up to date in both shaders, and `before` must have the float flags that the optimiser was given.
struct Claim {
  const Shader& before;
  Id entry_point;  // of `before`
  const Shader& after;
  bool exact_float = false;
  bool lowers_formulas = false;   // GLSL.std.450 and matrix ops may have become other arithmetic
  bool changes_rounding = false;  // any arithmetic that is not precise may round otherwise, and so may sampling
};

Verdict verify_claim(const Claim& claim);
// Tries one set of inputs only.
bool differs_on(const Claim& claim, const Recipe& recipe);

}  // namespace sheen::run
