// Uses: albedo smooth albedo smooth albedo smooth
// Texel offsets come from a table and a loop counter.
#include "include/resources.hlsli"

static const int2 offsets[3] = {int2(0, 1), int2(1, 0), int2(-1, -1)};

float4 main(float2 uv : UV) : SV_Target {
  float4 sum = 0;
  for (int i = 0; i < 3; ++i) sum += albedo.SampleLevel(smooth, uv, 0, offsets[i]) * detail.Load(int3(uv, 0), int2(i, 0));
  return sum;
}
