// The inputs that are interpolated again have been copied into a struct.
#include "include/resources.hlsli"

struct Varyings {
  float2 uv : UV;
  float4 tint : TINT;
};

float4 main(Varyings varyings) : SV_Target {
  return EvaluateAttributeSnapped(varyings.tint, int2(1, 2)) + EvaluateAttributeSnapped(varyings.uv, int2(0, 1)).xyxy;
}
