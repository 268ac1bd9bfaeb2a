// Uses: detail smooth
// A texture is assigned in one arm, and used under the same condition later.
#include "include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D map;
  if (n > 0) map = detail;
  float4 colour = uv.xyxy;
  if (n > 0) colour += map.Sample(smooth, uv);
  return colour;
}
