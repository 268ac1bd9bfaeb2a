// Inlining makes these indices negative constants, which SPIR-V forbids even where they cannot run.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int count; int items[8]; ivec4 lanes; };
int before(int at) { return items[at - 1] + lanes[at - 2] + items[int16_t(at) - 3s]; }
void main() {
  if (count > 8) count = before(0);
}
