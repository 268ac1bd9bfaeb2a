// Gives types the offsets and strides of GLSL's layouts. These throw for a type that no buffer can hold.
#pragma once

#include "ir/shader.h"
#include "sheen/types.h"

namespace sheen {

// Structs and arrays are copied, and lose any layout that they had.
Id lay_out(Shader& shader, Id type, ir::Layout layout);
// A copy of a struct that has offsets, with a member after all the others.
Id append_laid_out(Shader& shader, Id structure, Id member, ir::Layout layout);

}  // namespace sheen
