[[vk::binding(0)]] RWStructuredBuffer<uint> source;
[[vk::binding(1)]] RWStructuredBuffer<uint> result;

[[vk::binding(2)]] Texture2D albedo;
[[vk::binding(3)]] Texture2D detail;
[[vk::binding(4)]] Texture2D layers[4];
[[vk::binding(5)]] SamplerState smooth;
[[vk::binding(6)]] SamplerState sharp;

struct Material {
  Texture2D map;
  SamplerState filter;
  float scale;
};

Material make_material(Texture2D map, SamplerState filter, float scale) {
  Material material;
  material.map = map;
  material.filter = filter;
  material.scale = scale;
  return material;
}

float4 shade(Material material, float2 uv) { return material.map.Sample(material.filter, uv * material.scale); }
