// Resources are members of a global struct.
#include "include/resources.hlsli"

struct Pair {
  Texture2D map;
  SamplerState filter;
};
Pair pair;

float4 fetch(Pair from, float2 uv) { return from.map.Sample(from.filter, uv); }

float4 main(float2 uv : UV) : SV_Target {
  Pair copy = pair;
  return fetch(copy, uv);
}
