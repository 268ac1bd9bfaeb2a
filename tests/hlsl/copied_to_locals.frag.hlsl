// Uses: albedo smooth
// A texture and a sampler are copied from local to local.
#include "include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  Texture2D first = albedo;
  Texture2D second = first;
  SamplerState filter = smooth;
  return second.Sample(filter, uv);
}
