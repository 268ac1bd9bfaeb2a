// Uses: layers smooth
// A loop of unknown length chooses an element of one descriptor array.
#include "include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Texture2D map = layers[0];
  for (int i = 0; i < n; ++i) {
    if (source[i] > 5) map = layers[i];
  }
  return map.Sample(smooth, uv);
}
