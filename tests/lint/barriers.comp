#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint count; uint data[]; };
shared uint flag;
#define tid gl_LocalInvocationID.x

void wait() { barrier(); }  // finds divergent-barrier
void wait_too() { barrier(); }
void returns_early() { if (tid > count) return; data[tid] = 1; }

void main() {
  if (tid < 32) wait();
  returns_early();
  wait_too();
  for (uint i = tid; i < count; i += 64) barrier();  // finds divergent-barrier
  for (uint i = 0; i < count; ++i) {
    barrier();  // finds divergent-barrier
    if (data[tid] == i) break;
  }
  for (uint i = 0; i < count; ++i) {
    if (i == data[0]) break;
    barrier();
    if (data[tid] == i) continue;
    data[tid + 64] = i;
  }
  if (subgroupAny(data[tid] > 0)) barrier();  // finds divergent-barrier
  if (atomicAdd(count, 1) == 0) barrier();    // finds divergent-barrier
  uint chosen = 0;
  if (tid == 3) chosen = data[1];
  if (chosen > 0) barrier();  // finds divergent-barrier

  // All of the workgroup agrees on these.
  if (gl_WorkGroupID.x < count) barrier();
  if (gl_GlobalInvocationID.y < count) barrier();
  if (gl_GlobalInvocationID.x / 64 < count) barrier();
  if (tid < 64) barrier();
  if (flag != 0) barrier();
  for (uint i = tid; i < 256; i += 64) barrier();
  for (uint i = data[0] + tid; i < count + tid; i += data[1]) barrier();
  if (max(data[tid], flag) > 0) barrier();
  if (count == 7) {
    if (tid == 0) data[0] = 0;
  } else {
    barrier();
  }
}
