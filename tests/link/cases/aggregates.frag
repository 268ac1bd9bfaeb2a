#version 450
// Expect: locations 17 13 10, components 42 27 27
struct Light {
  vec3 direction;
  float ranges[2];
};
layout(location = 0) in Block {
  vec2 unread;
  flat ivec2 cell;
  Light light;
} block;
layout(location = 5) in mat3 frame;
layout(location = 8) in float table[3];
layout(location = 11, component = 2) in vec2 high;
layout(location = 12) flat in dvec4 wide;
layout(location = 14) flat in dvec3 all_wide;
layout(location = 16) in vec2 longer;
layout(location = 0) out vec4 colours[6];

void main() {
  Light light = block.light;
  colours[0] = vec4(light.direction, light.ranges[0] * light.ranges[1]);
  colours[1] = vec4(frame[2], frame[0].y);
  colours[2] = vec4(block.cell, high);
  colours[3] = vec4(wide.yw, 0, 0);
  colours[4] = vec4(all_wide, table[int(gl_FragCoord.x) % 3]);
  colours[5] = longer.xyxy;
}
