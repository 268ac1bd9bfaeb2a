// Vulkan's rules for the code that an entry point reaches. A header that several stages share may break them in a
// function that this stage never calls, so they are checked as code is emitted.
#pragma once

#include "glsl/emit/places.h"

namespace sheen::glsl {

// For a Variable node that names a global, before the global is emitted.
void check_global_use(Emitter& emitter, const Expression& use);
void check_load(Emitter& emitter, const MemoryPlace& place);
// For an argument of one of the shader's own functions.
void check_opaque_argument(Emitter& emitter, const MemoryPlace& place);
void check_execution_scope(Emitter& emitter, spv::Scope scope, Location location);

}  // namespace sheen::glsl
