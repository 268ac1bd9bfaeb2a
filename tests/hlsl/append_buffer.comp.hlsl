// Buffers with counters are passed to functions.
#include "include/resources.hlsli"

[[vk::binding(7)]] AppendStructuredBuffer<float4> alive;
[[vk::binding(8)]] ConsumeStructuredBuffer<float4> pending;

void move(ConsumeStructuredBuffer<float4> from, AppendStructuredBuffer<float4> to) { to.Append(from.Consume() * 2); }

[numthreads(1, 1, 1)] void main() {
  move(pending, alive);
}
