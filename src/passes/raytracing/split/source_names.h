// Follows the names of a function's variables to the values that they become, by the means of debug information.
#pragma once

#include <string>

#include "ir/shader.h"

namespace sheen::rt {

// Call it before variables are promoted. The marks are weak, so they change nothing else. Returns the Strings that
// it added.
std::vector<Id> mark_variable_names(Shader& shader, Id function);

// Removes the marks, and returns what they say of each value and variable, such as "hit.normal".
SideTable<std::string> take_source_names(Shader& shader, Id function);

}  // namespace sheen::rt
