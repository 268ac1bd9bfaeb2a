#version 450
// Reflection shows that `tangent` and `time` are never used.

layout(set = 0, binding = 0) uniform Camera {
  mat4 world_to_clip;
  float time;
} camera;
layout(set = 1, binding = 0) readonly buffer Skeleton {
  mat4 bones[];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec3 world_normal;

struct Vertex { vec3 position, normal, tangent; };

Vertex posed(Vertex rest) {
  mat4 skin = weights[0] * bones[joints[0]];
  for (int i = 1; i < 4; i++) skin += weights[i] * bones[joints[i]];
  return Vertex((skin * vec4(rest.position, 1.0)).xyz,
                mat3(skin) * rest.normal,
                mat3(skin) * rest.tangent);
}

void main() {
  Vertex vertex = posed(Vertex(position, normal, tangent.xyz));
  world_normal = normalize(vertex.normal);
  gl_Position = camera.world_to_clip * vec4(vertex.position, 1.0);
}
