// Error: 'maps'
// A local array of separate textures cannot be indexed at run time.
#include "../include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D maps[2];
  maps[0] = albedo;
  maps[1] = detail;
  return maps[n].Sample(smooth, uv);
}
