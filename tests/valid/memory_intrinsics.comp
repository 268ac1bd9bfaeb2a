// Each GLSL memory operation once. The results come back through calls and locals, and are stored in this order.
// Target: OpenGL
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) uniform atomic_uint tickets;
layout(binding = 0, offset = 4) uniform atomic_uint visitors;
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1, rgba8) uniform readonly image2DMS resolved;
layout(std430, binding = 0) buffer Fixed { uint values[4]; } fixed_source;
layout(std430, binding = 1) buffer Indexed { uint values[]; } indexed_source;
layout(std430, binding = 2) buffer Results { uint results[]; };

uint take_ticket() { return atomicCounterIncrement(tickets); }
uint peek() { return atomicCounter(visitors); }
uint texel(ivec2 at) { return imageLoad(counts, at).x; }
uint bump(ivec2 at) { return imageAtomicAdd(counts, at, 3u); }
uint element(uint index) { return indexed_source.values[index]; }

void main() {
    uint me = gl_LocalInvocationIndex;
    ivec2 at = ivec2(me, 0);
    uint found[8];
    found[0] = take_ticket();
    found[1] = peek();
    imageStore(counts, at, uvec4(me));
    memoryBarrier();
    barrier();
    found[2] = texel(at);
    found[3] = bump(at);
    found[4] = uint(imageSize(counts).y);
    found[5] = uint(imageSamples(resolved));
    found[6] = fixed_source.values[2];
    found[7] = element(me);
    results[0] = found[0];
    results[1] = found[1];
    results[2] = found[2];
    results[3] = found[3];
    results[4] = found[4];
    results[5] = found[5];
    results[6] = found[6];
    results[7] = found[7];
}
