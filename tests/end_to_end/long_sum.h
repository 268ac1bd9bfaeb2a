#pragma once

#include <string>

namespace sheen::test {

// Enough to overflow glslang's stack, since it recurses once for each term.
inline constexpr int too_many_doublings = 16;

// A fragment shader that adds up 2 to the power `doublings` terms.
inline std::string sum_of_terms(int doublings) {
  std::string sum = "x";
  while (doublings-- > 0) sum += '+' + sum;
  return "layout(location = 0) out float x; void main() { x = " + sum + "; }";
}

}  // namespace sheen::test
