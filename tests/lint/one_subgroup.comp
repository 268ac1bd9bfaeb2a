#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint slot;

uint first(uint value) {
  if (gl_SubgroupSize == gl_WorkGroupSize.x) return subgroupBroadcastFirst(value);
  if (gl_LocalInvocationIndex == 0) slot = value;
  barrier();
  return slot;
}

void main() {
  const uint mine = data[gl_LocalInvocationIndex];
  if (first(mine) > 0) barrier();
  if (mine > 0) barrier();  // finds divergent-barrier
}
