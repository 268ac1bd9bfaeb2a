#version 310 es
#extension GL_GOOGLE_include_directive : require
#include "near.h"
#include <far.h>
layout(local_size_x = near, local_size_y = far) in;
void main() {}
