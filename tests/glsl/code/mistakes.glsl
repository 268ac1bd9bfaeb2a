//== each_is_reported_once
struct Light { vec3 position; };
float shade(vec3 normal) { return normal.x; }
void main() {
  Light light;
  float brightness = 1.0;
  float a = brightnes * 2.0 + 1;  // error: 'brightnes' is not declared; did you mean 'brightness'?
  a += brightnes;
  a = shad(vec3(a)).x;            // error: the function 'shad' is not declared; did you mean 'shade'?
  a = light.positon.x;            // error: 'Light' has no member 'positon'; did you mean 'position'?
  int b = a;                      // error: cannot convert 'float' to 'int' in this initialiser
  b = b + 1;
}
//== calls_list_their_candidates
void f(vec3 a) {}
void f(int a, out float b) {}
void g(float a, double b) {}
void g(double a, float b) {}
void main() {
  f(vec2(1));   // error: not 'void f(vec3)': argument 1 has type 'vec2', which does not convert to 'vec3' | not 'void f(int, out float)': it takes 2 arguments, not 1
  f(1, one);    // error: argument 2 has type 'int', which cannot receive an output of type 'float'
  f(1, 2.0);    // error: cannot pass as an output a constant
  g(1.0, 1.0);  // error: the call of 'g' with (float, float) is ambiguous
  int f = 1;
  f(vec3(1));   // error: 'f' is not a function
}
//== operators
void main() {
  vec3 v; mat2 m; bool b; int list[2];
  v + vec2(1);      // error: '+' cannot take 'vec3' and 'vec2': the operands need the same size
  m * v;            // error: as many columns as the right one has rows
  v.x % 2.0;        // error: for floats, call 'mod'
  v < v;            // error: call 'lessThan'
  b && one;         // error: each operand must be one 'bool'
  1 << ivec2(1);    // error: the right operand must be a scalar
  -b;               // error: '-' cannot take 'bool'
  v.x *= v;         // error: the result would not have the left operand's type
  one += 1.0;       // error: the result would not have the left operand's type
  list == int[3](1, 2, 3);  // error: the operands need the same type
  b ? v : m;        // error: neither converts implicitly to the other
  one ? 1 : 2;      // error: a condition must be one 'bool'
}
//== targets
layout(binding = 1) uniform U { int given; };
layout(binding = 2) buffer B { readonly int fixed_one; writeonly int sink; };
layout(constant_id = 0) const int n = 1;
void f(const int parameter) { parameter = 1; }  // error: cannot assign to 'parameter': it is const
void main() {
  vec2 v;
  given = 1;                 // error: cannot assign to 'given': it is a uniform
  fixed_one++;               // error: cannot increment 'fixed_one': it is readonly
  one = sink;                // error: cannot read 'sink': it is writeonly
  sink++;                    // error: cannot read 'sink'
  v.xx = v;                  // error: names a component twice
  vec2(v) = v;               // error: the result of an expression
  n = 2;                     // error: a specialisation constant
  gl_WorkGroupID.x = 1u;     // error: 'gl_WorkGroupID'
  r = r;                     // error: it has no size
}
//== selections
void main() {
  vec2 v; int list[2], open[];
  v.z;            // error: 'vec2' has no component 'z'
  v.xg;           // error: mixes letters
  v.xxxxx;        // error: more than 4 components
  v[2];           // error: the index 2 is out of range for 'vec2'
  list[-1];       // error: out of range
  list[1.0];      // error: an index must be an 'int' or a 'uint'
  one[0];         // error: cannot index 'int'
  list.length;    // error: did you mean 'length()'?
  list.size();    // error: there is no method 'size'
  open.length();  // error: has no length yet
}
//== constructors
struct S { int a; vec2 b; };
void main() {
  vec3(1, 2);           // error: it has 3 components, and the arguments give only 2
  vec2(1, 2, 3);        // error: the last argument is left over
  mat2(mat2(1), 1);     // error: a matrix must be the only argument
  vec2(S(1, vec2(1)));  // error: it takes scalars, vectors and matrices
  S(1);                 // error: it has 2 members, not 1
  S(1, 2.0);            // error: cannot convert 'float' to 'vec2' for member 2 of 'S'
  int[2](1, 2, 3);      // error: it has 2 elements, not 3
  vec2 v = {1, 2, 3};   // error: 'vec2' takes 2 values in braces, not 3
  float f = {1};        // error: cannot be initialised by a list in braces
}
//== statements
int f() { return; }     // error: 'f' must return a 'int'
int g() {}              // error: 'g' never returns a value
void main() {
  break;                // error: only in a loop or a switch
  switch (one) {
    one = 1;            // error: must start with 'case' or 'default'
    case 1: continue;   // error: only in a loop
    case 1u: break;     // error: already has a label with this value
    case one: break;    // error: must be a constant expression
    default: { case 2: break; }  // error: directly in the body of a switch
    default: break;     // error: already has a default
  }
  switch (1.0) {}       // error: a switch takes an 'int' or a 'uint'
  discard;              // error: only in a fragment shader
  return 1;             // error: 'main' returns void
}
//== functions
int missing(int n);
int odd(int n);
int even(int n) { return odd(n); }
int odd(int n) { return even(n); }  // error: this call makes 'even' recursive
void twice() {}
void twice() {}                     // error: 'twice' already has a body
int differs();
float differs();                    // error: another return type
void passes(int n);
void passes(out int n);             // error: other qualifiers
void main() {
  even(1);
  missing(1);                       // error: 'int missing(int)' is called, but has no body
}
//== storage_only_types_have_no_arithmetic
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 1) buffer B { float16_t h; f16vec4 v; float16_t a[2], b[2]; };
void main() { h = h * h; }  // error: GL_EXT_shader_explicit_arithmetic_types_float16
//== storage_only_types_have_no_swizzles
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 1) buffer B { float16_t h; f16vec4 v; float16_t a[2], b[2]; };
void main() { v.xy; }  // error: a swizzle of an 8- or 16-bit vector
//== storage_only_types_keep_their_kind
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 1) buffer B { float16_t h; f16vec4 v; float16_t a[2], b[2]; };
void main() { one = int(h); }  // error: converting 'float16_t' to 'int'
//== storage_only_types_are_not_copied_in_arrays
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 1) buffer B { float16_t h; f16vec4 v; float16_t a[2], b[2]; };
void main() { a = b; }  // error: copying an array or struct
//== es_converts_nothing
#version 310 es
void main() {
  float f = 1;  // error: cannot convert 'int' to 'float'
  f = f * 2;    // error: neither operand converts implicitly
}
//== misspelt_keywords
void main() {
  bool b = flase;  // error: did you mean 'false'?
  retrun;          // error: did you mean 'return'?
}
//== an_array_behind_a_reference_has_no_length
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer List { float items[]; };
layout(push_constant) uniform P { List list; };
void main() {
  r[0] = list.items.length();  // error: an array behind a buffer reference has no length
}
