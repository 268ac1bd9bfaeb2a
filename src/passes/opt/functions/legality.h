// What keeps a function from staying out of line. Front ends for HLSL count on inlining to trace each handle and
// pointer back to its variable, and to make some operands constants.
#pragma once

#include "passes/opt/functions/call_sites.h"
#include "passes/opt/functions/functions.h"

namespace sheen {

// Whether no call of the function could be legal.
bool has_illegal_signature(const Shader& shader, Id function);

// The functions whose signature, arguments or code are not legal as they stand, and those that call such code.
FunctionSet find_illegal_functions(Shader& shader, const CallSites& sites);

}  // namespace sheen
