#version 450
#include "horizon.h"

layout(location = 0) in float height;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(mix(HORIZON, vec3(0.2, 0.4, 0.9), height), 1.0); }
