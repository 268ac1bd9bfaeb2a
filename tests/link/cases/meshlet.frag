#version 450
// Expect: locations 4 3 2, components 8 4 4
#extension GL_EXT_mesh_shader : require
layout(location = 1) in vec4 colour;
layout(location = 2) in float mirrored;
layout(location = 3) perprimitiveEXT in vec2 face;
layout(location = 0) out vec4 first;
layout(location = 1) out vec3 second;

void main() {
  first = colour;
  second = vec3(mirrored, face);
}
