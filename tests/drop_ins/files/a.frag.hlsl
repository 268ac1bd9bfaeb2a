Texture2D picture : register(t1);
Texture2D unused : register(t2);
SamplerState filtering : register(s3);
cbuffer Light : register(b0) { float4 light; };
struct Material { Texture2D image; SamplerState state; };
float4 shade(Material material, float2 at) { return material.image.Sample(material.state, at); }
float4 main(float2 at : TEXCOORD) : SV_Target {
  Material material = {picture, filtering};
  return light * shade(material, at);
}
half4 flat() : SV_Target { return half4(light); }
