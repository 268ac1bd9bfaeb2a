// What is interpolated has been swizzled, put together, chosen and kept in a local array.
#include "include/resources.hlsli"

float4 main(float2 a : A, float4 b : B, float2 c : C, nointerpolation int n : N) : SV_Target {
  float2 list[3];
  list[0] = c;
  list[1] = b.wz;
  list[2] = a;
  float2 sum = EvaluateAttributeAtSample(list[n], 1);
  float2 mixed = float2(a.y, b.z);
  sum += EvaluateAttributeSnapped(mixed, int2(1, 2));
  float2 chosen = a;
  if (n > 1) {
    chosen = c;
    sum += albedo.SampleLevel(smooth, a, 0).xy;
  }
  for (int i = 0; i < n; ++i) {
    sum += EvaluateAttributeAtSample(chosen, n);
    chosen = chosen.yx;
  }
  float lane = b[n];
  return sum.xyxy + EvaluateAttributeAtSample(lane, 0);
}
