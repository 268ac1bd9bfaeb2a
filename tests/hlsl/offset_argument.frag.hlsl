// Uses: albedo smooth albedo smooth
// A texel offset is an argument of a function.
#include "include/resources.hlsli"

float4 tap(float2 uv, int2 offset) { return albedo.Sample(smooth, uv, offset); }

float4 main(float2 uv : UV) : SV_Target {
  return tap(uv, int2(-1, 0)) + tap(uv, int2(1, 0));
}
