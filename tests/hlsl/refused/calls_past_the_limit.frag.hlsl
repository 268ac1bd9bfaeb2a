// Error: the limit of 1000000 instructions
// A struct of resources goes down a tree of 8^6 calls, all of which would have to be inlined.
#include "../include/resources.hlsli"

#define TWICE(code) code code
#define LEVEL(name, callee) \
  float4 name(Material material, float2 uv) { TWICE(TWICE(TWICE(uv = callee(material, uv).xy;))) return uv.xyxy; }

LEVEL(a, shade) LEVEL(b, a) LEVEL(c, b) LEVEL(d, c) LEVEL(e, d) LEVEL(f, e)

float4 main(float2 uv : UV) : SV_Target { return f(make_material(albedo, smooth, 2), uv); }
