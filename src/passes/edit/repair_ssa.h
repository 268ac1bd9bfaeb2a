#pragma once

#include "ir/shader.h"

namespace sheen {

// Derefs and handles cannot pass through a Param, but they can be made again from the same operands.
bool is_rebuilt(const Shader& shader, Id value);

// Makes every value visible where it is used. A value that dominates a use outside its block is carried out through
// Params, and a deref or handle is rebuilt at the use. Throws a CompileError if a value does not dominate its use.
void repair_ssa(Shader& shader, Id function);

}  // namespace sheen
