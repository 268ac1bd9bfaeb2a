#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0) out vec4 passed_on;
layout(location = 1) out vec2 dies_later;
layout(location = 2) out float constant;

void main() {
  gl_Position = position;
  passed_on = a;
  dies_later = sin(a.xy);
  constant = 0.25;
}
