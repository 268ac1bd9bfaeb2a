#version 450
layout(triangles) in;
layout(location = 0) in Point {
  vec4 passed_on;
  vec2 dies_later;
  float constant;
} points[];
layout(location = 4) in float from_neighbour[];
layout(location = 5) patch in vec2 centre;
layout(location = 0) out vec2 dies_later;
layout(location = 1) out float constant;
layout(location = 2) out vec4 colour;

void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  dies_later = points[0].dies_later;
  constant = points[1].constant;
  colour = vec4(points[0].passed_on.xy * gl_TessCoord.x + points[2].passed_on.xy, from_neighbour[1], centre.y);
}
