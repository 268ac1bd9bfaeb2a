#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0) out vec4 given;
layout(location = 1) out float copy;

void main() {
  gl_Position = position;
  given = a;
  copy = a.y;
}
