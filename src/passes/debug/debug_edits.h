// Edits of debug information. Each has a file of its own.
#pragma once

#include "ir/shader.h"

namespace sheen {

// Removes names, sources, lines and debug information. Debug printf is an effect, and stays.
bool strip_debug(Shader& shader);
// Removes the non-semantic instruction sets, debug printf included, and the decorations that only serve reflection.
bool strip_non_semantic(Shader& shader);

// For the global variables that Shader::replace has just turned into variables of `function`: describes each as a local
// variable too, so that its values can be followed.
void localize_debug_variables(Shader& shader, Id function);

// Passes ignore DebugValue, so afterwards some name a value that is gone, and many say nothing new. This makes the
// first kind name Undef, so that a debugger does not show an older value, and removes the second.
void tidy_debug_values(Shader& shader, Id function);

}  // namespace sheen
