// The IR of types in memory. emitter.h has those of values.
#pragma once

#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// A block brings its own layout.
Id stored_type(Emitter& emitter, const Type* type, MemoryLayout layout = {});

// Declares what holding 8- and 16-bit numbers in such memory needs.
void require_narrow_storage(Emitter& emitter, const Type* type, Storage storage);

}  // namespace sheen::glsl
