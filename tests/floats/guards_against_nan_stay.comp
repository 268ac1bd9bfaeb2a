// Input float: 0.0 2.0 -1.0 1e30
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer I { float v[]; };
layout(binding = 1) buffer O { float o[]; };
// Other ways to keep a NaN or an infinity out of the picture.
void main() {
  float nan = v[0] / v[0], huge = v[3] * v[3];
  precise float kept = nan > 0.0 ? nan : 0.0;
  o[0] = kept + v[1];
  o[1] = (nan < 1.0 ? nan : 1.0) + v[1];
  o[2] = (abs(nan) > 0.0 ? 1.0 : 3.0) * v[1];
  o[3] = (nan >= v[2] ? 1.0 : 0.0) + v[1];
  o[4] = max(min(nan, 1.0), 0.0) + v[1];
  o[5] = huge - huge < 0.0 || huge - huge >= 0.0 ? 1.0 : 2.0;
}
