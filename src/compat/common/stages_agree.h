#pragma once

#include <span>
#include <string>

#include "ir/stages.h"

namespace sheen {

struct StageModule {
  Stage stage;
  std::string module;
};

// Whether the modules are sure to link in glslang. That is, each resource that two of them name is the same in both,
// and so is each output and the next stage's input of that name. If not, only glslang can say whether the difference is
// allowed. The modules must be in the order of their stages, with their names and all their declarations.
bool stages_plainly_agree(std::span<const StageModule> stages);

}  // namespace sheen
