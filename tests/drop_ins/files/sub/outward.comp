#version 310 es
#extension GL_GOOGLE_include_directive : require
#include "../lib/back.h"
layout(local_size_x = near) in;
void main() {}
