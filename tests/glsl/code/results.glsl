//== operands_go_from_left_to_right
int a = 1;
int bump() { return a += 10; }
int digits(int first, int second) { return first * 100 + second; }
void main() {
  r[0] = a + bump();        // gives: 12
  r[1] = bump() + a;        // gives: 42
  r[2] = digits(a, a++);    // gives: 2121
  r[3] = ivec2(a, a = 5).x; // gives: 22
  a += bump();
  r[4] = a;                 // gives: 30
  int i = 5;
  r[i++] = i;               // gives: 6
}
//== short_circuits_skip_effects
int calls = 0;
bool count(bool value) { ++calls; return value; }
void nothing(int amount) { calls += amount; }
void main() {
  bool yes = one == 1;
  r[0] = int(!yes && count(true)) + int(yes || count(true)) + calls;  // gives: 1
  r[1] = int(yes ^^ count(true)) + calls;                             // gives: 1
  r[2] = yes ? calls++ : (calls += 100);                              // gives: 1
  yes ? nothing(10) : nothing(1000);
  r[3] = calls;                                                       // gives: 12
}
//== outputs_are_copied_back
void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
void pair(out ivec2 p) { p = ivec2(7, 8); }
void whole(out int n) { n = -3; }
int global = 1;
void overwrite(inout int n) { n = 5; global += 100; }
void main() {
  ivec4 v = ivec4(1, 2, 3, 4);
  int i = 0;
  swap(v[i++], v.wzy[i++]);
  pair(v.wy);
  r[0] = v.x; r[1] = v.y; r[2] = v.z; r[3] = v.w; r[4] = i;  // gives: 3 8 1 7 2
  float f;
  whole(f);
  r[5] = int(f * 1.5);                                       // gives: -4
  overwrite(global);
  r[6] = global;                                             // gives: 5
}
//== inputs_are_copies
int change(int n, int list[2]) { list[one] += ++n; return list[1]; }
void main() {
  int n = 1, list[2] = int[](3, 4);
  r[0] = change(n, list); r[1] = n; r[2] = list[1];  // gives: 6 1 4
}
//== constants_round_once
void main() {
  const float big = 16777216.0;
  r[0] = int(big + 1.0 + 1.0 - big);                   // gives: 2
  r[1] = floatBitsToInt(0.1 + 0.2 - 0.3) == 0 ? 1 : 2; // gives: 2
  r[2] = int(uint(-2.5));                              // gives: -2
  r[3] = -7 / 2 * 10 + (-8 >> 1);                      // gives: -34
  r[4] = int(0xFFFFFFFFu / 2u > 0u) + (1 << 31) / -1;  // gives: -2147483647
  r[5] = floatBitsToInt(mod(-0.0, 16.0));              // gives: 0
}
//== constant_aggregates_fold
struct S { vec2 a; int b[2]; };
const S table[] = {{{1, 2}, {3, 4}}, S(vec2(5), int[](6, 7))};
const mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6);
void main() {
  int sized[table[1].b[0] + table.length()];
  r[0] = sized.length();                                          // gives: 8
  r[1] = int((m * vec2(1, 10)).z + (vec3(1, 0, 2) * m).y * 100);  // gives: 1663
  r[2] = int(mat3(m)[2][2] + mat3(m)[1][2] * 10);                 // gives: 61
  r[3] = int(table[0] != table[1]) + table[one].b[one];           // gives: 8
  r[4] = int(vec2(0.0) == vec2(-0.0));                            // gives: 1
}
//== matrices_at_run_time
void main() {
  mat2x3 m = mat2x3(one, 2, vec2(3, 4), ivec2(5, 6));
  r[0] = int((m * vec2(1, 10)).z + (vec3(1, 0, 2) * m).y * 100);  // gives: 1663
  r[1] = int(mat3(m)[2][2] + mat3(m)[1][2] * 10);                 // gives: 61
  m++;
  r[2] = int((12.0 / m)[0][1] + (-m / 2)[1][1] * 10);             // gives: -26
  r[3] = ivec4(mat2(one * 3)).w + int(dmat2(m)[1].x);             // gives: 8
}
//== specialisation_constants_stay_symbolic
layout(constant_id = 0) const int n = 2;
const uint twice = n * 2u;
const ivec2 both = ivec2(n, twice).yx + 1;
const int table[] = int[](0, 1, 4, 9, 16, 25, 36);
const int square = table[n];
const bool same = both == ivec2(13, 7);
void main() {
  int list[n + 1];
  list[n] = 5;
  r[0] = list.length() + list[n * one];     // gives: 12
  r[1] = both.x * 100 + both.y;             // gives: 1307
  r[2] = square + int(same);                // gives: 37
  r[3] = n > 5 ? int(float(n) * 0.5) : -1;  // gives: 3
}
//== specialised_widths_before_spirv_1_4
// target: vulkan1.0
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const uint n = 2u;
const uint64_t wide = uint64_t(0u - n);
const int narrow = int(uint8_t(n * 41u));
void main() { r[0] = int(wide >> 31); r[1] = narrow; }  // gives: 1 246
//== overloads_rank_conversions
int f(float x) { return 1; }
int f(double x) { return 2; }
int g(uint a, double b) { return 3; }
int g(double a, double b) { return 4; }
int g(uint a, float b) { return 5; }
int max(int a) { return 6; }
void main() {
  r[0] = f(one); r[1] = f(1.0lf); r[2] = g(1u, 1); r[3] = g(1.0, 1);  // gives: 1 2 5 4
  r[4] = max(one) + max(one, 10);                                     // gives: 16
}
//== small_integers_promote_first
#extension GL_EXT_shader_explicit_arithmetic_types : require
int f(int x) { return 1; }
int f(int16_t x) { return 2; }
int f(float x) { return 3; }
void main() {
  uint8_t byte = uint8_t(200 * one);
  r[0] = f(byte); r[1] = int(byte + byte); r[2] = byte + int16_t(100);  // gives: 1 144 300
  r[3] = int(int64_t(uint(-one)) >> 31); r[4] = int(uint64_t(int8_t(byte)) >> 60);  // gives: 1 15
  int list[256];
  list[200] = 9;
  r[5] = list[byte];                                                    // gives: 9
}
//== switches_fall_through
int pick(int n) {
  int sum = 0;
  switch (n) {
    case 0: sum += 1;
    default: sum += 10; break; int late;
    case -1: case 2: late = 100; sum += late;
    case 3: return sum + 1000;
  }
  return sum;
}
void main() { for (int i = 0; i < 5; ++i) r[i] = pick(i - one); }  // gives: 1100 11 10 1100 1000
//== loops_continue_and_break
void main() {
  int i = 0;
  do { if (++i < 3) continue; r[0] += i; } while (i < 4);                            // gives: 7
  for (i = 0; bool more = i < 5; ++i) switch (i) { case 1: continue; default: r[1] += i; }  // gives: 9
  while (true) { for (;;) break; if (++r[2] == 3) return; }                          // gives: 3
}
//== layouts_are_converted
// target: vulkan1.0
struct S { bool flag; int list[2]; };
layout(binding = 0, std140) buffer Wide { ivec4 skipped; S wide; };
layout(binding = 0, std430) buffer Tight { int before[2]; S tight; };
void main() {
  wide = S(one == 1, int[](5, 6));
  S copy = wide;
  copy.list[0] += int(copy == wide);
  tight = copy;  // gives: 1 6 6
}
//== long_and_specialised_arrays_change_layout
// target: vulkan1.0
layout(constant_id = 0) const int n = 2;
layout(binding = 0) buffer List { int list[n]; };
int last(int copy[n]) { return copy[n - 1]; }
void main() { r[3] = 9; r[0] = last(list); }  // gives: 9
//== swizzles_compose
void main() {
  ivec4 v = ivec4(1, 2, 3, 4) * one;
  v.wzyx.xy += ivec2(10, 20);
  v.yxwz = v;
  r[0] = v.x; r[1] = v.y; r[2] = v.z; r[3] = v.w;  // gives: 2 1 14 23
  r[4] = one.xxx[one] + (v + v).zw[one];           // gives: 47
}
//== globals_start_in_order
int first = one + 1;
int next() { return first *= 3; }
int second = next() + first;
void main() { r[0] = first; r[1] = second; }  // gives: 6 12
//== empty_braces_give_zero
#extension GL_EXT_null_initializer : require
struct S { vec2 v; int list[3]; };
shared S common_one = {};
void main() { S own = {}; r[0] = own.list[one] + common_one.list[2] + 1; }  // gives: 1
//== own_overloads_precede_converted_builtins
double pow(double a, double b) { return 7.0; }
int max(int a, int b, int c) { return 8; }
void main() {
  float two = 2.0 * one;
  r[0] = int(pow(two, 2));          // gives: 7
  r[1] = int(pow(two, 1.0) + 0.5);  // gives: 2
  r[2] = int(max(two, 3));          // gives: 3
}
//== replicated_composites
#pragma use_replicated_composites
void main() {
  ivec2 pair = ivec2(one, 2);
  ivec4 twice = ivec4(pair, pair);
  int list[3] = int[](one, one, one);
  r[0] = twice.w + list[2] + ivec3(one + 9).z;  // gives: 13
}
// has: OpCompositeConstructReplicateEXT %v3int
//== members_of_constant_structs
struct Inner { ivec2 pair; int list[3]; };
struct Outer { mat2 m; Inner inner; int last; };
const Outer outer = Outer(mat2(1), Inner(ivec2(2, 3), int[](4, 5, 6)), 7);
void main() { r[0] = outer.inner.pair.y; r[1] = outer.inner.list[1]; r[2] = outer.last; }  // gives: 3 5 7
