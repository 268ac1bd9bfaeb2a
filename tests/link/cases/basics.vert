#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 tint;  // its w is constant
layout(location = 2) out vec2 copy;
layout(location = 3) flat out vec2 flat_copy;
layout(location = 4) noperspective out float linear_copy;
layout(location = 5) out vec4 half_read;
layout(location = 6) flat out int mode;
layout(location = 7) out float two_constants;
layout(location = 8) out float read_back;
layout(location = 9) out float copy_on_one_path;
layout(location = 10) out float specialised;
layout(location = 11) flat out uint index;
layout(constant_id = 0) const float scale = 0.75;

void main() {
  gl_Position = position;
  unread = sin(a);
  tint = vec4(a.xyz, 0.5);
  copy = a.zx;
  flat_copy = a.xy;
  linear_copy = a.x;
  copy_on_one_path = a.y;
  mode = 2;
  specialised = scale;
  index = gl_VertexIndex;
  if (a.w > 1.0) {
    two_constants = 1.0;
    read_back = a.x;
    copy_on_one_path = a.w;
  } else {
    two_constants = 2.0;
    read_back = a.y;
  }
  half_read = position * read_back;
}
