// Input float: 0.0 256.0 1.0
#version 450
layout(local_size_x=1) in;
layout(binding=0) readonly buffer I { float v[]; };
layout(binding=1) buffer O { float o[]; };
// 1D value noise. The right corner of one cell and the left corner of the next must hash alike, or the noise has seams.
// Prints how many of 256 cell borders jump by more than 0.05: none.
float hash(float n) { return fract(sin(n * 127.1 + 11.7) * 43758.5453); }
float noise(float x) { float i = floor(x); return mix(hash(i), hash(i + 1.0), x - i); }
void main() {
  float seams = 0.0;
  for (float x = v[0] + 1.0; x <= v[1]; x += v[2]) {
    float jump = abs(noise(x - 0.001) - noise(x));
    if (jump > 0.05) seams += 1.0;
  }
  o[0] = seams;
}
