// What an access has to say or ask for beyond its pointer. places.h declares the part that built-in functions use.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Emitter;

// For an Index node with a variable index, or a NonUniform node: the capability, if it chooses among descriptors.
void require_indexing_capability(Emitter& emitter, const Expression& choice);

}  // namespace sheen::glsl
