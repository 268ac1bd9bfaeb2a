// GL_EXT_descriptor_heap: an array of descriptors is a view of one of two heaps, and no variable of its own.
#pragma once

#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// The heap of samplers or of resources, whichever the array lies in.
Id heap_of(Emitter& emitter, const Variable& array);

// A pointer to the block, or an untyped one to any other descriptor.
Id emit_heap_element(Emitter& emitter, const Variable& array, Id index, Flags flags);

}  // namespace sheen::glsl
