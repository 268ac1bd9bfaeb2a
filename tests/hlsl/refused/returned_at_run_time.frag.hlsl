// Error: 'albedo'
// A function cannot choose between separate textures.
#include "../include/resources.hlsli"

Texture2D pick(int n) {
  if (n > 0) return albedo;
  return detail;
}

float4 read(Texture2D map, float2 uv) { return map.Sample(smooth, uv); }

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  return read(pick(n), uv);
}
