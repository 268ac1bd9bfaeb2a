// Uses: detail sharp
// Structs of resources stand in an array in another struct, which is copied whole.
#include "include/resources.hlsli"

struct Surface {
  float weight;
  Material coats[2];
};

float4 main(float2 uv : UV) : SV_Target {
  Surface surface;
  surface.weight = uv.x;
  surface.coats[0] = make_material(albedo, smooth, 1);
  surface.coats[1] = make_material(detail, sharp, 2);
  Surface copy = surface;
  return copy.weight * shade(copy.coats[1], uv);
}
