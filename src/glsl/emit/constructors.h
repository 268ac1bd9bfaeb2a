#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

// The value of a Construct node.
Id emit_constructor(Emitter& emitter, const Expression& construct);

}  // namespace sheen::glsl
