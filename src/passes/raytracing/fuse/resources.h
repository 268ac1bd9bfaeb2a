// What changes for resources when the shaders that use them become one.
#pragma once

#include "ir/shader.h"

namespace sheen::rt {

// Throws a CompileError for the kinds of resource that the rest of this file does not know.
void require_fusable_resources(const Shader& shader);

// An entry point may have one block of push constants. If the shaders declare different ones, they all read one array.
void merge_push_constants(Shader& shader);

// Declarations of one buffer or image that could not be merged have to say that they overlap.
void mark_aliases(Shader& shader);

// A module has one memory model. Gives a shader Vulkan's in place of GLSL's, or throws a CompileError if it does
// anything in which they differ.
void adopt_vulkan_memory_model(Shader& shader);

}  // namespace sheen::rt
