#pragma once

#include "sheen/compile.h"

namespace sheen::glslang_cli {

// Searches as glslang does. For "name", that is beside each open file from the innermost outward, and then in
// `folders`. For <name>, it is only in `folders`. It serves one shader.
IncludeCallback make_includer(std::vector<std::string> folders);

}  // namespace sheen::glslang_cli
