#version 310 es
void main() { missing = 1; }
