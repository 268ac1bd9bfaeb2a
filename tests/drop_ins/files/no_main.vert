#version 310 es
float helper() { return 1.0; }
