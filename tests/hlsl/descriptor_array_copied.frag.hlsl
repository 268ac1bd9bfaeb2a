// Uses: layers smooth
// A whole descriptor array is copied, and the copy indexed at run time.
#include "include/resources.hlsli"

float4 sample_layer(Texture2D maps[4], int n, float2 uv) { return maps[n].Sample(smooth, uv); }

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D copy[4] = layers;
  return sample_layer(copy, n, uv);
}
