#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 passed_on[];
layout(location = 1) in vec2 dies_later[];
layout(location = 2) in float constant[];
layout(location = 0) out Point {
  vec4 passed_on;
  vec2 dies_later;
  float constant;
} points[];
layout(location = 3) out float for_neighbours[];  // only other invocations read it
layout(location = 4) out float from_neighbour[];
layout(location = 5) patch out vec2 centre;
layout(location = 6) patch out float unread;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  points[gl_InvocationID].passed_on = passed_on[gl_InvocationID];
  points[gl_InvocationID].dies_later = dies_later[gl_InvocationID];
  points[gl_InvocationID].constant = constant[gl_InvocationID];
  for_neighbours[gl_InvocationID] = passed_on[gl_InvocationID].z;
  barrier();
  from_neighbour[gl_InvocationID] = for_neighbours[(gl_InvocationID + 1) % 3];
  if (gl_InvocationID == 0) {
    centre = passed_on[0].xy + passed_on[1].xy;
    unread = passed_on[2].w;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2.0;
  }
}
