#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.h"

layout(location = 1) rayPayloadInEXT bool is_lit;

void main() { is_lit = true; }
