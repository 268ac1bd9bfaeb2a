// 64-bit integers, division, a table, a local array and a switch that falls through.
#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint words[]; } data;
const uint primes[5] = uint[](2654435761u, 40503u, 2246822519u, 3266489917u, 668265263u);

void main() {
    uint at = gl_GlobalInvocationID.x;
    uint64_t state = data.words[at];
    uint history[24];
    for (uint turn = 0; turn < 24; ++turn) {
        state = (state ^ state >> 29) * 0x9E3779B97F4A7C15ul + primes[uint(state % 5)];
        history[turn] = uint(state / (at + 3) >> turn);
    }
    uint a = history[uint(state >> 40) % 24], b = history[at % 24];
    for (uint turn = 0; turn < at % 7; ++turn) {
        uint swapped = a;
        a = b, b = swapped;
        switch (a % 4) {
            case 0: a += bitCount(b);
            case 1: b ^= uint(int(a) / -7); break;
            case 2: continue;
        }
        if (b % 11 == 0) break;
    }
    data.words[at] = a ^ bitfieldExtract(b, 3, 20);
}
