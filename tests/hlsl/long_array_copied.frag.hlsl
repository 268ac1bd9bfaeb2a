// An array of resources that is too long to be split in the usual way is copied, and one element is replaced.
#include "include/resources.hlsli"

[[vk::binding(7)]] Texture2D many[150];

float4 main(float2 uv : UV) : SV_Target {
  Texture2D own[150] = many;
  own[3] = albedo;
  return own[3].Sample(smooth, uv) + own[140].Sample(smooth, uv);
}
