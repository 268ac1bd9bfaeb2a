#version 450
// Something to profile and to check. It has a bug: a value of 400 or more has no bucket.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Samples { uint values[]; } samples;
layout(binding = 1) buffer Histogram { uint buckets[4]; } histogram;

void main() {
    uint value = samples.values[gl_GlobalInvocationID.x];
    if (value != 0) {
        atomicAdd(histogram.buckets[value / 100], 1);
    }
}
