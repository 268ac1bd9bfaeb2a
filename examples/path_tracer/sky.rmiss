#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.h"

layout(location = 0) rayPayloadInEXT Path path;

void main() {
  path.light = mix(vec3(0.62, 0.62, 0.6), vec3(0.16, 0.3, 0.6), sqrt(clamp(gl_WorldRayDirectionEXT.y, 0, 1)));
  path.tint = vec3(0);
}
