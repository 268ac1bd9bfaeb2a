#version 310 es
#extension GL_no_such : enable
void main() {}
