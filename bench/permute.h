#pragma once

#include <string>

namespace sheen::bench {

// Times `sheen opt --permute` beside one run of `glslc -O`, from the PATH, for each permutation. The shader names its
// macros, each on or off, in a line like "// Permute: FOG SHADOWS".
void report_permutations(const std::string& shader);

}  // namespace sheen::bench
