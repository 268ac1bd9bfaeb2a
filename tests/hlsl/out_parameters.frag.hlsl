// Uses: detail sharp
// Resources come back through out and inout parameters.
#include "include/resources.hlsli"

void get(out Texture2D map, inout Material material) {
  map = detail;
  material.filter = sharp;
}

float4 main(float2 uv : UV) : SV_Target {
  Texture2D map;
  Material material = make_material(albedo, smooth, 1);
  get(map, material);
  return map.Sample(material.filter, uv);
}
