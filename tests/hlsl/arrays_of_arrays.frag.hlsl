// Descriptors in two and three dimensions are indexed at run time, and a row is passed on.
#include "include/resources.hlsli"

[[vk::binding(7)]] Texture2D tiles[2][3];
[[vk::binding(8)]] SamplerState filters[2][2][2];
[[vk::binding(9)]] RWTexture2D<uint> counts[2][2];

float4 from(Texture2D map, SamplerState filter, float2 uv) { return map.Sample(filter, uv); }
float4 from_row(Texture2D row[3], int n, float2 uv) { return row[n].Sample(smooth, uv); }

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  InterlockedAdd(counts[n][1][int2(uv)], 1);
  return from(tiles[n][2], filters[1][n][n], uv) + from_row(tiles[1], n, uv);
}
