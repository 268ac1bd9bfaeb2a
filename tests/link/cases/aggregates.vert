#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
struct Light {
  vec3 direction;
  float ranges[2];
};
layout(location = 0) out Block {
  vec2 unread;
  flat ivec2 cell;
  Light light;
} block;
layout(location = 5) out mat3 frame;
layout(location = 8) out float table[3];  // indexed at run time
layout(location = 11, component = 0) out float low;
layout(location = 11, component = 2) out vec2 high;
layout(location = 12) flat out dvec4 wide;
layout(location = 14) flat out dvec3 all_wide;
layout(location = 16) out vec4 longer;

void main() {
  gl_Position = position;
  block.unread = a.xy * a.zw;
  block.cell = ivec2(a.xy * 9.0);
  block.light = Light(a.xyz * 2.0, float[](a.w * 3.0, 4.0));
  frame = mat3(a.xyz + 1.0, a.xyz + 2.0, a.xyz + 3.0);
  for (int i = 0; i < 3; ++i) table[i] = a[i] - 1.0;
  low = a.x * 5.0;
  high.y = a.y * 6.0;
  high.x = a.z * 7.0;
  wide = dvec4(a) * 8.0;
  all_wide = dvec3(position);
  longer = a * a;
}
