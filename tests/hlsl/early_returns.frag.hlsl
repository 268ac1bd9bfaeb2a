// Uses: detail smooth albedo smooth layers smooth
// A function with early returns chooses a texture by a constant argument.
#include "include/resources.hlsli"

Texture2D pick(int kind) {
  if (kind == 0) return albedo;
  if (kind == 1) return detail;
  return layers[2];
}

float4 read(Texture2D map, float2 uv) { return map.Sample(smooth, uv); }

float4 main(float2 uv : UV) : SV_Target {
  return read(pick(1), uv) + read(pick(0), uv) + read(pick(7), uv);
}
