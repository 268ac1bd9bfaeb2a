#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 unused;  // finds unwritten-output
layout(location = 2) out vec4 partial;  // finds unwritten-output
layout(location = 3) out float scaled;
layout(location = 4) out float list[4];

void main() {
  if (position.w == 0.0) {
    gl_Position = vec4(2.0);
    return;
  }
  gl_Position = position;
  for (int i = 0; i < 4; ++i) list[i] = position[i];
  partial.rgb = position.xyz;
  scaled *= 2.0;  // finds uninitialized
  if (position.x < 0.0) return;  // finds unwritten-output
  tint = position;
}
