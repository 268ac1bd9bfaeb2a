// Uses: albedo smooth albedo smooth detail smooth
// The inner loop, whose bound is the outer counter, indexes local textures.
#include "include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  Texture2D maps[2];
  maps[0] = albedo;
  maps[1] = detail;
  float4 sum = 0;
  for (int i = 1; i <= 2; ++i) {
    for (int j = 0; j < i; ++j) sum += maps[j].Sample(smooth, uv * i);
  }
  return sum;
}
