// Uses: albedo smooth detail smooth detail smooth
// A loop chooses its texture by its counter, in a function.
#include "include/resources.hlsli"

Texture2D pick(int level) {
  if (level == 0) return albedo;
  return detail;
}

float4 read(Texture2D map, float2 uv) { return map.Sample(smooth, uv); }

float4 main(float2 uv : UV) : SV_Target {
  for (int i = 0; i < 3; ++i) uv += read(pick(i), uv).xy;
  return uv.xyxy;
}
