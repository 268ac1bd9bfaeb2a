// Error: is interpolated
// Only inputs can be interpolated.
float4 main(float2 a : A, float2 b : B, nointerpolation int n : N) : SV_Target {
  float2 chosen = n > 0 ? a : a * b;
  return EvaluateAttributeAtSample(chosen, 1).xyxy;
}
