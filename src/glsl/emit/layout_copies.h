#pragma once

#include "support/id.h"

namespace sheen::glsl {

struct Emitter;
struct Type;

// The same value of the GLSL type `meaning` in another IR type: one with a layout or without, where a bool may be a
// uint.
Id emit_with_layout(Emitter& emitter, Id value, const Type* meaning, Id type);

}  // namespace sheen::glsl
