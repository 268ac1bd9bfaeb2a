// Uses: albedo sharp
// One function fills a static struct and another reads it.
#include "include/resources.hlsli"

static Material current;

void choose() { current = make_material(albedo, sharp, 4); }
float4 draw(float2 uv) { return shade(current, uv); }

float4 main(float2 uv : UV) : SV_Target {
  choose();
  return draw(uv) + draw(uv.yx);
}
