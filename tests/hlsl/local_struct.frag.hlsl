// Uses: albedo smooth detail sharp
// A struct of resources is built, returned and passed on.
#include "include/resources.hlsli"

float4 main(float2 uv : UV) : SV_Target {
  return shade(make_material(albedo, smooth, 1), uv) + shade(make_material(detail, sharp, 8), uv);
}
