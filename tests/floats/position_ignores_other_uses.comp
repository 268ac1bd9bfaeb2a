// Input float: 0.0 1000.0
#version 450
layout(local_size_x=1) in;
layout(binding=0) readonly buffer I { float v[]; };
layout(binding=1) buffer O { float o[]; };
// A depth-only pass and a colour pass must compute the same position, so how it is rounded may not depend on
// whether `motion` has another use. Prints a checksum of the bits of 1,000 positions.
void main() {
  uint sum = 0u;
  for (float i = v[0]; i < v[1]; i += 1.0) {
    float a = sin(i) * 37.0, b = cos(i) * 41.0, t = fract(i * 0.618);
    float motion = b - a;
    float position = a + motion * t;
    sum += floatBitsToUint(position);
  }
  o[0] = float(sum & 0xffffu);
}
