// The product of two square matrices, by tiles in shared memory.
#version 450

const uint tile = 16;
layout(local_size_x = tile, local_size_y = tile) in;
layout(binding = 0) buffer Product { float product[]; };
layout(binding = 1) readonly buffer Left { float left[]; };
layout(binding = 2) readonly buffer Right { float right[]; };
layout(push_constant) uniform Settings { uint size; };

shared float left_tile[tile][tile];
shared float right_tile[tile][tile];

void main() {
  uvec2 own = gl_LocalInvocationID.xy;
  uvec2 place = gl_GlobalInvocationID.xy;
  float sum = 0;
  for (uint start = 0; start < size; start += tile) {
    left_tile[own.y][own.x] = left[place.y * size + start + own.x];
    right_tile[own.y][own.x] = right[(start + own.y) * size + place.x];
    barrier();
    for (uint k = 0; k < tile; ++k) sum += left_tile[own.y][k] * right_tile[k][own.x];
    barrier();
  }
  product[place.y * size + place.x] = sum;
}
