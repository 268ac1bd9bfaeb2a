// Input float: 300.0 400.0 0.0 0.00009 0.00012 0.0
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x=1) in;
layout(binding=0) readonly buffer I { float v[]; };
layout(binding=1) buffer O { float o[]; };
// Scaling before normalize keeps dot(x, x) inside fp16. Input: 300 400 0 0.00009 0.00012 0. Both results are 0.6.
void main() {
  o[0] = float(normalize(f16vec3(v[0], v[1], v[2]) * 0.125hf).x);
  o[1] = float(normalize(f16vec3(v[3], v[4], v[5]) * 256.0hf).x);
}
