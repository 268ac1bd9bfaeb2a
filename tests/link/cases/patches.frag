#version 450
// Expect: locations 13 6 4, components 26 12 12
layout(location = 1) in float constant;
layout(location = 2) in vec4 colour;
layout(location = 0) out vec4 result;

void main() { result = colour * constant; }
