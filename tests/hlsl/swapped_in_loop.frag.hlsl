// Uses: albedo smooth detail smooth albedo smooth
// Two textures change places in each iteration.
#include "include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  Texture2D front = albedo;
  Texture2D back = detail;
  for (int i = 0; i < 3; ++i) {
    uv += front.Sample(smooth, uv).xy;
    Texture2D old = front;
    front = back;
    back = old;
  }
  return uv.xyxy;
}
