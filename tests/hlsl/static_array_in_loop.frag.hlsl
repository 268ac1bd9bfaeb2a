// Uses: albedo smooth detail smooth
// A static array of textures is indexed by a loop counter.
#include "include/resources.hlsli"

static Texture2D maps[2];

float4 main(float2 uv : UV) : SV_Target {
  maps[0] = albedo;
  maps[1] = detail;
  float4 sum = 0;
  for (int i = 0; i < 2; ++i) sum += maps[i].Sample(smooth, uv);
  return sum;
}
