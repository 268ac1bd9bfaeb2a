// Input float: 0.0 0.0 2.0
#version 450
layout(local_size_x=1) in;
layout(binding=0) readonly buffer I { float v[]; };
layout(binding=1) buffer O { float o[]; };
// 0/0 where a weight sum is zero, then the usual guard.
void main() {
  float r = v[0] / v[1];
  r = r > 0.0 ? r : 0.0;
  o[0] = r + v[2];   // 2
}
