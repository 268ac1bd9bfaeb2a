// Error: 'Settings'
// A cbuffer holds a texture beside numbers.
#include "../include/resources.hlsli"

cbuffer Settings {
  float4 tint;
  Texture2D map;
  Material material;
};

float4 main(float2 uv : UV) : SV_Target {
  return tint * map.Sample(smooth, uv) + shade(material, uv);
}
