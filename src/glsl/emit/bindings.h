#pragma once

#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// Gives each descriptor its set and binding: those of the source, with the binding bases added, or automatic ones.
// The first `used_count` of the emitted globals are those that code names. Only they take automatic numbers.
void assign_bindings(Emitter& emitter, size_t used_count);

}  // namespace sheen::glsl
