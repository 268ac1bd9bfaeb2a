// With -g, glslang misplaces the file of an included struct's members, the description of a specialisation constant
// and the definition of main, and gives a tensor layout no type.
// Target: Vulkan 1.3
#version 460
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
#include "include/tile.glsl"
layout(local_size_x_id = 0) in;
layout(set = 0, binding = 0) buffer Tiles { uint count; Tile tiles[]; };
const uint width = gl_WorkGroupSize.x;
uint first = count > 0 ? tiles[0].hits : 0;

void main() {
    tensorLayoutNV<2> shape = createTensorLayoutNV(2);
    tiles[first + width].misses = 1;
}
