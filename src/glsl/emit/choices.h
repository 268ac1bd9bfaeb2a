// The operators that may skip an operand.
#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// `&&` or `||`, whose left operand has given `left`.
Id emit_short_circuit(Emitter& emitter, const Expression& binary, Id left);
Id emit_conditional(Emitter& emitter, const Expression& conditional);

}  // namespace sheen::glsl
