#pragma once

#include "ir/shader.h"

namespace sheen {

// Makes each entry point list, once, every variable that it uses and that the module's version wants listed, and none
// that the version forbids. Unused variables stay listed.
void complete_interfaces(Shader& shader);

}  // namespace sheen
