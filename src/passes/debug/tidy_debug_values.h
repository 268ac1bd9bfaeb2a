#pragma once

#include "ir/shader.h"

namespace sheen {

// Passes ignore DebugValue, so afterwards some name a value that is gone, and many say nothing new. This makes the
// first kind name Undef, so that a debugger does not show an older value, and removes the second.
void tidy_debug_values(Shader& shader, Id function);

}  // namespace sheen
