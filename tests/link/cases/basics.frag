#version 450
// Expect: locations 12 8 5, components 23 12 12
layout(location = 1) in vec4 tint;
layout(location = 2) in vec2 copy;
layout(location = 3) flat in vec2 flat_copy;
layout(location = 4) noperspective in float linear_copy;
layout(location = 5) in vec4 half_read;
layout(location = 6) flat in int mode;
layout(location = 7) in float two_constants;
layout(location = 9) in float copy_on_one_path;
layout(location = 10) in float specialised;
layout(location = 11) flat in uint index;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 third;
layout(location = 3) out vec4 fourth;

void main() {
  first = mode == 2 ? tint : vec4(0);
  second = vec4(interpolateAtOffset(copy, vec2(0.25)), flat_copy);
  third = vec4(linear_copy, half_read.wy, two_constants);
  fourth = vec4(copy_on_one_path, specialised, index, copy.x);
}
