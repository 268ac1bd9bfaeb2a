// Uses: detail smooth
// A search with a constant key returns from inside its loop.
#include "include/resources.hlsli"

Texture2D find(int key) {
  Texture2D maps[3];
  maps[0] = albedo;
  maps[1] = detail;
  maps[2] = layers[0];
  for (int i = 0; i < 3; ++i) {
    if (i * 10 == key) return maps[i];
  }
  return albedo;
}

float4 read(Texture2D map, float2 uv) { return map.Sample(smooth, uv); }

float4 main(float2 uv : UV) : SV_Target {
  return read(find(10), uv);
}
