// Scalar integer and float arithmetic in a loop. Each scalar op counts as one instruction.
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { float results[]; };
layout(push_constant) uniform Settings { uint rounds; };

void main() {
  uint state = gl_GlobalInvocationID.x + 1;
  float average = 0;
  float peak = 0;
  for (uint round = 0; round < rounds; ++round) {
    state ^= state << 13;
    state ^= state >> 17;
    state = state * 1664525u + 1013904223u;
    float x = float(state >> 8) * (1.0 / 16777216.0);
    float y = ((0.3 * x - 0.7) * x + 0.4) * x + 0.1;
    average = average * 0.99 + y * 0.01;
    peak = max(peak, y - average);
  }
  results[gl_GlobalInvocationID.x] = average + peak;
}
