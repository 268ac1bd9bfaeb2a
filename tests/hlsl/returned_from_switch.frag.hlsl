// Uses: detail sharp albedo smooth
// A switch on a constant argument returns a struct of resources.
#include "include/resources.hlsli"

Material pick(int kind) {
  switch (kind) {
    case 0: return make_material(albedo, smooth, 1);
    case 1:
    case 2: return make_material(detail, sharp, 2);
  }
  return make_material(layers[0], smooth, 3);
}

float4 main(float2 uv : UV) : SV_Target {
  return shade(pick(2), uv) + shade(pick(0), uv);
}
