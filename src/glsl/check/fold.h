// Constant expressions: what can be computed now, and what waits for specialisation.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Takes a new node whose operands are final. If they are all constants, the result is a Constant. If some are
// specialisation constants and SPIR-V can express the operation on them, the node is marked so. Calls are not folded
// here.
Expression* fold(Checker& checker, Expression* node);

}  // namespace sheen::glsl
