#pragma once

#include "ir/shader.h"
#include "sheen/stats.h"

namespace sheen {

// From the module's bytes, so that it counts what the file holds.
ModuleStats count_instructions(std::string_view module);
// Adds the counts that take an analysis.
void count_values(Shader shader, ModuleStats& stats);

}  // namespace sheen
