#version 310 es
precision highp float;
layout(location = 0) in vec2 tint;
layout(location = 0) out vec2 color;
void main() { color = tint; }
