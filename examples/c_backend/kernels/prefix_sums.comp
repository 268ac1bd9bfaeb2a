// Shared memory, barriers and atomics.
#version 450
layout(local_size_x = 8, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint total; uint words[]; } data;
shared uint sums[16];

void main() {
    uint me = gl_LocalInvocationIndex;
    uint at = 16 * gl_WorkGroupID.x + me;
    sums[me] = data.words[at] % 1000;
    for (uint reach = 1; reach < 16; reach *= 2) {
        barrier();
        uint before = me >= reach ? sums[me - reach] : 0;
        barrier();
        sums[me] += before;
    }
    data.words[at] = sums[me] + data.words.length();
    atomicAdd(data.total, sums[me]);
}
