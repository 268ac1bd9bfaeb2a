#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 8) in;
struct Record { uint8_t tag; i8vec3 steps; f16vec3 position; int16_t count; u8vec4 colour; };
layout(binding = 0, scalar) buffer Data {
  uint8_t bytes[24];
  int16_t halves[12];
  u64vec2 wides[8];
  Record records[16];
  uint sums[8];
};

void main() {
  uint me = gl_LocalInvocationIndex;
  uint16_t own[40] = {};
  own[bytes[me] % 40] = uint16_t(halves[me]);
  bytes[9 + me] = bytes[me] + uint8_t(1);
  halves[me] -= int16_t(bytes[7 - me]);
  wides[me] = wides[me].yx * 3;
  records[8 + me] = records[7 - me];
  sums[me] = own[bytes[me] % 40] + own[(bytes[me] ^ 1) % 40] + records[me].steps.y;
}
