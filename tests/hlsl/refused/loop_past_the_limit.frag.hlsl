// Error: the limit of 1024 iterations
// Only unrolling could tell which texture each iteration uses.
#include "../include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  Texture2D maps[2];
  maps[0] = albedo;
  maps[1] = detail;
  float4 sum = 0;
  for (int i = 0; i < 2000; ++i) sum += maps[i & 1].Sample(smooth, uv + sum.xy);
  return sum;
}
