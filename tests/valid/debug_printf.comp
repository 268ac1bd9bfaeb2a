// Printing is the only effect.
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 1) in;

void main() {
    debugPrintfEXT("start \"quoted\"\n");
    if (gl_GlobalInvocationID.x == 3u) debugPrintfEXT("%u %v2f", gl_GlobalInvocationID.y, vec2(0.5));
}
