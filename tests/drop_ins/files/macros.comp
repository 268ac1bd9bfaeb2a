#version 310 es
#ifndef SIZE
#define SIZE 1
#endif
#ifdef WIDE
layout(local_size_y = 2) in;
#endif
#ifdef VULKAN
layout(local_size_x = SIZE) in;
#endif
void main() {}
