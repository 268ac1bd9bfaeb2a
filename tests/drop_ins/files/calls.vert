#version 310 es
float helper();
void main() { gl_Position = vec4(helper()); }
