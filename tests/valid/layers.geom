// Each EmitVertex reads the outputs, so no store before it is dead.
#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) out float corner;

void emit(int index) {
    gl_Position = gl_in[index].gl_Position;
    gl_Layer = gl_InvocationID;
    corner = float(index);
    EmitVertex();
}

void main() {
    for (int i = 0; i < 3; i++) emit(i);
    EndPrimitive();
}
