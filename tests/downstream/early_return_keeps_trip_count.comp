#version 450
// A driver unrolls this loop as it is written. It cannot once the inlined return has become a break from a switch.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };
layout(binding = 1) uniform Settings { vec4 planes[6]; };
float clip(float x, int i) {
  if (planes[i].x > x) {
    data[i] = x;
    if (planes[i].w > x) return planes[i].y;
    x = exp(x);
  }
  return cos(x);
}
void main() {
  float x = data[gl_GlobalInvocationID.x];
  for (int i = 0; i < 6; ++i) x += clip(x, i);
  data[gl_GlobalInvocationID.x] = x;
}
