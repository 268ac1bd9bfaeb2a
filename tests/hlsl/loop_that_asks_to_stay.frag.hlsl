// Uses: albedo smooth detail sharp
// The loop has to unroll in spite of its attribute, and has a second exit.
#include "include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  Material materials[2] = {make_material(albedo, smooth, 1), make_material(detail, sharp, 2)};
  float4 sum = 0;
  [loop] for (int i = 0; i < 2; ++i) {
    sum += shade(materials[i], uv);
    if (sum.a > 1) break;
  }
  return sum;
}
