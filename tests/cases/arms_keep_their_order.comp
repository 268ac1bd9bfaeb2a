#version 450
// Under maximal reconvergence the first if ends before the second starts. Two lanes are even, so every odd lane reads 2.
// Dispatch: 1 1 1
// Input uint: 3 1 3 2 1 1 0 5
// Output uint: 2 2 2 0 2 2 0 2
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x=8) in;
layout(binding=0) readonly buffer I { uint v[]; };
layout(binding=1) buffer O { uint o[]; };
shared uint count;
void main() [[maximally_reconverges]] {
  uint i = gl_LocalInvocationIndex;
  if (i == 0u) count = 0u;
  barrier();
  bool odd = (v[i] & 1u) != 0u;
  if (!odd) atomicAdd(count, 1u);
  if (odd) o[i] = atomicAdd(count, 0u);
}
