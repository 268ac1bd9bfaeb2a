#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 given[];
layout(location = 1) in float copy[];
layout(location = 0) out float same_each_time;
layout(location = 1) out float another_each_time;
layout(location = 2) out float original;
layout(location = 3) out float always_a_copy;
layout(location = 4) out float copy_in_another_order;

void emit(int corner, float first, float second) {
  gl_Position = gl_in[corner].gl_Position;
  same_each_time = 0.5;
  another_each_time = corner;
  original = always_a_copy = first;
  copy_in_another_order = second;
  EmitVertex();
}

void main() {
  const float x = given[0].x, y = copy[1], z = given[2].y;
  emit(0, x, y);
  emit(1, y, x);
  emit(2, z, z);
}
