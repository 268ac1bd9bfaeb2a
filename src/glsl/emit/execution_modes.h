#pragma once

#include "glsl/emit/emitter.h"

namespace sheen::glsl {

void emit_execution_modes(Emitter& emitter, Id entry_function);

}  // namespace sheen::glsl
