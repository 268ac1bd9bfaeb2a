// Uses: albedo smooth
// Both arms assign the same resources, but different numbers.
#include "include/resources.hlsli"

float4 main(float2 uv : UV, nointerpolation int n : N) : SV_Target {
  Material material;
  if (n > 0) {
    material = make_material(albedo, smooth, 1);
  } else {
    material = make_material(albedo, smooth, sin(uv.x));
  }
  return shade(material, uv);
}
