#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) out vec4 tint;

void main() {
  tint = vec4(1.0);
  gl_Position = gl_in[0].gl_Position;
  EmitVertex();
  gl_Position = -gl_in[0].gl_Position;
  EmitVertex();  // finds unwritten-output
}
