// Dispatch: 1 1 1
// Input uint: 3 4
// Output uint: 6 12
// Structured buffers are passed to a function.
#include "include/resources.hlsli"

void scale(RWStructuredBuffer<uint> from, RWStructuredBuffer<uint> to, uint i) { to[i] = from[i] * (i + 2); }

[numthreads(1, 1, 1)] void main() {
  scale(source, result, 0);
  scale(source, result, 1);
}
