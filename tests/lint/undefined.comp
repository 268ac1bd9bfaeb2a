#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int whole; uint word; float real; vec2 pair; float table[4]; };
layout(binding = 0) buffer View { uint words[]; };
layout(constant_id = 0) const int later = 0;
shared float tile[32];
#define NONE 0

float entry(int index) { return table[index]; }  // finds index-out-of-range
int share(int total, int parts) { return parts == 0 ? 0 : total / parts; }
float ratio(float total, float parts) { return mix(total / parts, 0.0, parts == 0.0); }
float root(float x) { return mix(pow(x, 0.4), x, x < 0.003); }
vec2 slopes(vec2 direction) { return pair / direction; }

void main() {
  tile[gl_LocalInvocationIndex] = 0.0;  // finds index-out-of-range
  real += entry(3) + entry(4);
  for (int i = 3; i >= 0; --i) real += table[i - 1];  // finds index-out-of-range
  for (int i = 0; i <= 4; ++i) if (table[i] < real) break;  // finds index-out-of-range
  whole %= NONE;                                       // finds division-by-zero
  whole += 7 / NONE;                                   // finds division-by-zero
  pair /= vec2(0.0, 0.0);                              // finds division-by-zero
  word >>= 32;                                         // finds oversized-shift
  real += pow(-2.0, 2.0);                              // finds outside-domain
  real += sqrt(-1.0 - fract(real));                      // finds outside-domain
  real += acos(2.0 + fract(real));                     // finds outside-domain
  whole = clamp(whole, 1, -1);                         // finds reversed-edges
  real = smoothstep(1.0, 1.0, real);                   // finds reversed-edges
  mediump int narrow = 100000;                         // finds mediump-overflow
  whole += narrow;
  real += 2.0 / 0.0;  // finds division-by-zero
  float sized[later + 1];
  for (int i = 0; i < later + 1; ++i) sized[i] = real;
  const int size = later + 2;
  float other[size];
  for (uint i = 0; i <= size; ++i) other[i] = real;  // finds index-out-of-range
  real += sized[whole] + other[whole];

  if (gl_LocalInvocationIndex < 32) tile[gl_LocalInvocationIndex] = 0.0;
  for (int i = 0; i < 8; ++i) if (i < 4) real += table[i];
  for (int i = 0; i < 8; ++i) { if (i >= whole) break; real += table[i]; }
  for (int i = 0; i <= 4; ++i) if (i != 4) real += table[i];
  for (int i = 0; i < 100; ++i) if (table[i] < 0.0) break;
  whole += share(whole, 0) + (NONE > 0 ? 7 / NONE : 0) + whole / later;
  if (NONE > 0) whole += 8 / NONE;
  real = min(real, 1.0 / 0.0) + pow(real, 2.0);
  real += ratio(real, 0.0) + root(-0.5);
  pair = slopes(vec2(0.0, 1.0));
  mediump float nearest = 1e20;
  nearest = min(min(nearest, nearest - 1.0), 1e20);
  real += nearest * 1e20;  // finds mediump-overflow
  // sheen-lint: ignore oversized-shift -- a reason
  // that takes two lines
  // sheen-lint: ignore division-by-zero
  word = (word << 32) / 0;
  word <<= 33;  // sheen-lint: ignore all
  /* sheen-lint: ignore */ word <<= 34; /* only this line */
  word <<= 35;  // finds oversized-shift
  words[9] = clamp(word, 1u, 0xFFFFFFFFu) << 31;
}
