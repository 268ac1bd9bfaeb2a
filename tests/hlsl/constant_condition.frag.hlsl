// Uses: detail smooth
// A static constant chooses the texture and the sampler.
#include "include/resources.hlsli"

static bool fine = true;

float4 main(float2 uv : UV) : SV_Target {
  Texture2D map = albedo;
  SamplerState filter = smooth;
  if (fine) map = detail;
  if (!fine) filter = sharp;
  return map.Sample(filter, uv);
}
