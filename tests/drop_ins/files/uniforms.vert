#version 310 es
#ifndef TYPE
#define TYPE vec4
#endif
#ifndef BLOCK
#define BLOCK Light
#endif
layout(binding = 0) uniform BLOCK { TYPE light; };
void main() { gl_Position = vec4(light.x); }
