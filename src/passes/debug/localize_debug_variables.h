#pragma once

#include "ir/shader.h"

namespace sheen {

// For the global variables that Shader::replace has just turned into variables of `function`: describes each as a local
// variable too, so that its values can be followed.
void localize_debug_variables(Shader& shader, Id function);

}  // namespace sheen
