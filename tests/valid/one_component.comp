// Vectors of one component, mixed with scalars and the usual vectors.
// Target: Vulkan 1.3
#version 460
#extension GL_EXT_long_vector : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data {
  vec4 usual;
  float scalars[];
};

void main() {
  vector<float, 1> one = vector<float, 1>(scalars[0]);
  if (scalars[2] > 0.0) one = -one * 2.0;
  one[0] += usual.w;
  usual = vec4(one, scalars[1], one + one, usual.x).wzyx;
  scalars[0] = one[0] * 1.0;
}
