#version 450
layout(local_size_x = 256) in;
layout(binding = 0) buffer Data { uint count; uint data[]; };
shared uint tile[256], total, pages[2][256];
shared uvec2 pair;
#define tid gl_LocalInvocationIndex

void main() {
  tile[tid] = data[tid];
  tile[tid] += 1;
  barrier();
  for (uint step = 128; step > 0; step /= 2) {
    if (tid < step) tile[tid] += tile[tid + step];
    barrier();
  }
  data[tid] = tile[0];
  barrier();

  for (uint step = 128; step > 0; step /= 2) {
    if (tid < step) tile[tid] += tile[tid + step];  // finds shared-race
  }
  barrier();

  if (tid == 0) total = 0;
  memoryBarrierShared();
  atomicAdd(total, data[tid]);  // finds shared-race
  barrier();
  atomicAdd(total, 1);
  atomicMax(total, tid);
  barrier();

  for (uint i = 0; i < count; ++i) {
    tile[tid] = data[i + tid];  // finds shared-race
    barrier();
    data[tid] += tile[255 - tid];
  }
  barrier();

  tile[tid] = 0;
  atomicAdd(tile[data[tid]], 1);  // finds shared-race
  barrier();

  tile[tid] = 0;
  tile[tid ^ 1] = data[tid];  // finds shared-race
  barrier();

  if (count > 9) {
    barrier();
    data[tid] = tile[0];
    tile[tid] = data[tid + 1];  // finds shared-race
  }
  barrier();

  // Only the lower of each pair swaps.
  const uint mine = tile[tid], other = tile[tid ^ 1];
  if (mine > other && tid % 2 == 0) tile[tid] = other, tile[tid ^ 1] = mine;
  barrier();

  // With two buffers, one barrier is enough.
  for (uint i = 0; i < count; ++i) {
    pages[i & 1][tid] = data[i + tid];
    barrier();
    data[tid] += pages[i & 1][255 - tid];
  }
  barrier();

  if (count == 1) tile[tid] = 1;
  if (count == 2) data[tid] = tile[tid ^ 1];
  barrier();
  if (tid < 2) pair[tid] = tid;
  if (tid == 0) data[0] = pair.x;
  if (tid == 0 && data[1] > 0) total = 1;
  if (tid == 0) data[2] = total;
  barrier();
  total = count;
  data[tid] = total;
}
