#version 460
// Copies out what fill.c and fill.rs put in, which is the numbers from 1 to 20.
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 7, local_size_y = 1) in;
layout(constant_id = 3) const int lightCount = 2;

struct Light {
  vec3 colour;
  float range;
  vec2 cone;
};
struct Wide {
  double large;
  float tail;
};
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node {
  Node next;
  int type;
};

layout(binding = 0, std140) uniform Scene {
  float near;
  vec3 eye;
  float weights[3];
  mat3 turn;
  layout(row_major) mat2x3 rows;
  Light sun;
  Light lights[lightCount];
} scene;

layout(binding = 1, scalar) readonly buffer Tight {
  Wide wide;
  float after;
  float16_t halves[3];
  int8_t byte;
  Node first;
  vec3 points[40];
};

layout(binding = 2, std430) readonly buffer Particles {
  uint count;
  vec3 positions[];
} particles;

layout(push_constant) uniform Push { layout(offset = 8) ivec2 corner; } push;

layout(binding = 3) writeonly buffer Results { int results[20]; };

void main() {
  results = int[](int(scene.near), int(scene.eye.z), int(scene.weights[1]), int(scene.weights[2]), int(scene.turn[1][2]),
                  int(scene.turn[2][0]), int(scene.rows[1][2]), int(scene.sun.range), int(scene.lights[0].cone.y),
                  int(scene.lights[1].colour.x), int(wide.large), int(wide.tail), int(after), int(halves[2]), int(byte),
                  int(uint64_t(first)), int(points[39].y), int(particles.count), int(particles.positions[1].z), push.corner.y);
}
