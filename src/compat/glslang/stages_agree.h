#pragma once

#include <map>
#include <string>

#include "ir/stages.h"

namespace sheen::glslang_cli {

// Whether the modules, which must have their names and all their declarations, are sure to link. That is, each
// resource that two of them name is the same in both, and so is each output and the input that it feeds. If not, only
// glslang can say whether the difference is allowed.
bool stages_plainly_agree(const std::map<Stage, std::string>& modules);

}  // namespace sheen::glslang_cli
