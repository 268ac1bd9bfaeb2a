#version 310 es
precision highp float;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
void main() {
  tint = position;
  gl_Position = position;
}
