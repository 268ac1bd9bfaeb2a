// Uses: albedo smooth
// A struct holds a texture and an array that is indexed at run time.
#include "include/resources.hlsli"

struct Kernel {
  Texture2D map;
  float weights[200];
};

float4 apply(Kernel kernel, int n, float2 uv) { return kernel.weights[n] * kernel.map.Sample(smooth, uv); }

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Kernel kernel;
  kernel.map = albedo;
  for (int i = 0; i < n; ++i) kernel.weights[i] = i;
  return apply(kernel, n / 2, uv);
}
