#pragma once

#include "support/id.h"

namespace sheen::glsl {

struct Emitter;

// The same GLSL value in another IR type: one with a layout or without, where a bool may be a uint.
Id emit_with_layout(Emitter& emitter, Id value, Id type);

}  // namespace sheen::glsl
