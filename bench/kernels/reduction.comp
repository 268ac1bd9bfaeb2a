// Each workgroup sums 256 numbers by halving, in shared memory.
#version 450

layout(local_size_x = 256) in;
layout(binding = 0) buffer Sums { float sums[]; };
layout(binding = 1) readonly buffer Numbers { float numbers[]; };

shared float partial[256];

void main() {
  uint index = gl_LocalInvocationIndex;
  partial[index] = numbers[gl_GlobalInvocationID.x];
  for (uint span = 128; span > 0; span /= 2) {
    barrier();
    if (index < span) partial[index] += partial[index + span];
  }
  if (index == 0) sums[gl_WorkGroupID.x] = partial[0];
}
