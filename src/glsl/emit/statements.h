#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Emitter;

// Emits a function's statements at the builder's position, and ends the block.
void emit_body(Emitter& emitter, const Function& function);

}  // namespace sheen::glsl
