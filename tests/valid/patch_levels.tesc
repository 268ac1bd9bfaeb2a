// Outputs that other invocations read after a barrier.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 corners[];
layout(location = 0) out vec3 points[];
layout(location = 1) patch out vec3 centre;

void main() {
    points[gl_InvocationID] = corners[gl_InvocationID] * 2.0;
    barrier();
    if (gl_InvocationID != 0) return;
    centre = (points[0] + points[1] + points[2]) / 3.0;
    for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = distance(points[i], points[(i + 1) % 3]);
    gl_TessLevelInner[0] = gl_TessLevelOuter[0];
}
