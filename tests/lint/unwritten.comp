#version 450
layout(binding = 0) buffer Data { int count; float data[]; };
struct Hit { float distance; vec3 normal; };
float forgotten;

void reads_first(out float sum) { sum += data[0]; }  // finds uninitialized
void skips(out float value) { if (count > 0) value = 1.0; }
bool finds_hit(out Hit hit) {
  if (count == 0) return false;
  hit = Hit(data[0], vec3(data[1]));
  return true;
}
float by_mode(int mode) {
  if (mode == 0) return data[0];
  if (mode == 1) return data[1];
}

void main() {
  float a, b, c, d;
  reads_first(a);
  data[0] = a;
  skips(b);  // finds uninitialized
  data[1] = b;
  if (count > 1) c = 1.0;
  data[2] = c;  // finds uninitialized
  data[3] = forgotten;  // finds uninitialized
  float copy = d;  // finds uninitialized
  data[4] = copy;
  float never[8];
  data[5] = never[count];  // finds uninitialized
  for (int i = 0; i < count; ++i) {
    float fresh;
    if (data[i] > 0.0) fresh = 1.0;
    data[i] = fresh;  // finds uninitialized
  }

  float weight, total = 0.0;
  for (int i = 0; i < count; ++i) {
    if (i != 3) total += weight;  // finds uninitialized
  }
  if (count > 2) data[13] = total;

  for (int i = 0, stride; i < count;) {
    data[i] = 0.0;
    i += stride;  // finds uninitialized
  }

  // None of these reads anything unwritten on a path that must be taken.
  Hit hit;
  if (finds_hit(hit)) data[6] = hit.distance;
  vec4 partial;
  partial.xy = vec2(data[0]);
  partial *= 2.0;
  data[7] = partial.y;
  float guarded;
  const bool is_set = data[8] > 0.0;
  if (is_set) guarded = data[9];
  if (is_set) data[10] = guarded;
  float previous, last, least;
  for (int i = 0; i < count; ++i) {
    if (i > 0) data[i] -= previous;
    previous = last = data[i];
    if (i == 0) least = data[i]; else least = min(least, data[i]);
  }
  data[11] = last + least;
  float cases;
  if (count == 0) cases = 1.0; else if (count == 1) cases = 2.0;
  data[12] = cases + by_mode(1);
  float filled[8];
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j) data[i] += filled[j];
    filled[i] = data[i];
  }
}
