// Uses: detail smooth
// A texture is assigned in a loop of unknown length and used after it.
#include "include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D map;
  for (int i = 0; i < n; ++i) {
    map = detail;
    uv = sin(uv);
  }
  return map.Sample(smooth, uv);
}
