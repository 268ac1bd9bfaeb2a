// Input float: 31416.0
#version 450
layout(local_size_x=1) in;
layout(binding=0) readonly buffer I { float v[]; };
layout(binding=1) buffer O { float o[]; };
// Range reduction with pi split in three. Input 31416: the remainder is 0.0734641.
void main() {
  float x = v[0], k = round(x * 0.31830988);
  x += k * -3.140625;
  x += k * -9.67502593994e-4;
  x += k * -1.509957990978e-7;
  o[0] = x;
}
