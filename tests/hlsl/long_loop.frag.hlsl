// Uses: albedo smooth detail smooth
// Legalisation unrolls a loop that is far too long to unroll by choice.
#include "include/resources.hlsli"

#define TWICE(code) code code

float4 main(float2 uv : UV) : SV_Target {
  Texture2D maps[2];
  maps[0] = albedo;
  maps[1] = detail;
  float4 sum = 0;
  for (int i = 0; i < 260; ++i) {
    if (i < 2) {
      TWICE(TWICE(TWICE(TWICE(TWICE(uv = uv * uv + 1;)))))
      sum += maps[i].Sample(smooth, uv);
    }
  }
  return sum;
}
