// Error: 'chosen'
// Two separate textures cannot be chosen between.
#include "../include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D chosen = albedo;
  if (n > 0) chosen = detail;
  return chosen.Sample(smooth, uv);
}
