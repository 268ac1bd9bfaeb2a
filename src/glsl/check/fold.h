// Constant expressions: what can be computed now, and what waits for specialisation.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Takes a new node whose operands are final. If they are all constants, the result is a Constant. If some are
// specialisation constants and SPIR-V can express the operation on them, the node is marked so. Calls are not folded
// here.
Expression* fold(Checker& checker, Expression* node);

// For a node that is about to be folded: what Expression::undefined_part will be.
const Expression* find_undefined_part(Checker& checker, const Expression& node, bool is_undefined_itself);

}  // namespace sheen::glsl
