// Uses: layers smooth
// Early returns choose an element of one descriptor array at run time.
#include "include/resources.hlsli"

Material pick(int n) {
  for (int i = 0; i < n; ++i) {
    if (source[i] == 0) return make_material(layers[i], smooth, 2);
  }
  if (n < 0) return make_material(layers[3], smooth, 3);
  return make_material(layers[0], smooth, 1);
}

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  return shade(pick(n), uv);
}
