#version 450
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const bool is_flat = true;
layout(constant_id = 4) const int mode = 0;
layout(binding = 0) buffer Data { float data[]; };
layout(binding = 1) uniform sampler2D plane;
layout(binding = 1) uniform sampler3D volume;
shared float sums[64];

void main() {
  // The host makes this the long side.
  const uint id = gl_LocalInvocationID.z;
  if (gl_GlobalInvocationID.x >= data.length() || any(greaterThan(gl_GlobalInvocationID.xy, uvec2(99)))) return;
  if (gl_GlobalInvocationID.z > 7) barrier();  // finds divergent-barrier
  sums[id] = is_flat ? texelFetch(plane, ivec2(id), 0).x : texelFetch(volume, ivec3(id), 0).x;
  barrier();
  for (uint step = 32; step > 0; step /= 2) {
    if (id < step) sums[id] += sums[id + step];
    barrier();
  }
  sums[id] = data[gl_GlobalInvocationID.x];
  data[id] = sums[id ^ 1];  // finds shared-race

  float gain;
  if (mode == 0) gain = data[0];
  else if (mode == 1 && is_flat) gain = data[1];
  else if (mode == 1 && !is_flat) gain = data[2];
  data[id] *= gain;
}
