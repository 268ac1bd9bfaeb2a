//== names
struct Light { int a; float a; };  // error: there is already a member 'a'
Ligth light;                       // error: 'Ligth' is not a type; did you mean 'Light'?
flaot x;                           // error: did you mean 'float'?
int vec3;                          // error: 'vec3' is a type
int gl_mine;                       // error: 'gl_mine' is reserved
int one;                           // error: 'one' is already declared in this scope
int Results;                       // error: 'Results' is already declared in this scope
void nothing;                      // error: cannot be 'void'
int64_t wide;                      // error: #extension GL_EXT_shader_explicit_arithmetic_types_int64
void main() { light.a = x; }
//== layouts
layout(bindng = 1) uniform sampler2D a;               // error: did you mean 'binding'?
uniform sampler2D b;                                  // error: 'b' needs `layout(binding = ...)`
layout(binding = -1) uniform sampler2D c;             // error: 'binding' is -1, and must be from 0
layout(binding) uniform sampler2D d;                  // error: 'binding' needs a value
layout(binding = 1, std140) uniform sampler2D e;      // error: a packing does not apply
layout(binding = 1, r32i) uniform image2D f;          // error: the format 'r32i' does not suit 'image2D'
layout(binding = 1) uniform image2D g;                // error: GL_EXT_shader_image_load_formatted
layout(binding = 1, packed) uniform H { int h; };     // error: Vulkan has no 'packed' layout
layout(binding = 1, std430) uniform I { int i; };     // error: GL_EXT_scalar_block_layout
layout(push_constant, set = 1) uniform J { int j; };  // error: 'set' does not apply
layout(push_constant) uniform K { int k; };           // error: only one 'push_constant'
layout(local_size_x = 4096) in;                       // error: the limit MaxComputeWorkGroupSizeX is 1024
layout(local_size_y = 2) in;
layout(local_size_y = 3) in;                          // error: 'local_size_y' is already 2
layout(triangles) in;                                 // error: does not apply to a compute shader
void main() {}
//== offsets
layout(binding = 1, std140) uniform A { layout(offset = 4) vec2 a; };            // error: must be a multiple of 8
layout(binding = 2, std140) uniform B { vec4 b; layout(offset = 8) float c; };   // error: 'c', at offset 8, overlaps 'b'
layout(binding = 3, std140) uniform C { layout(align = 12) float d; };           // error: a power of two
layout(binding = 4) buffer D { mat4 e[100000000]; float f; };                    // error: beyond 4 GiB
void main() {}
//== storage
uniform float plain;                                   // error: it must be a member of a uniform block
sampler2D loose;                                       // error: only a uniform or a parameter
buffer float alone;                                    // error: only a block can be a 'buffer'
layout(binding = 1) uniform B { sampler2D s; };        // error: a block cannot hold 'sampler2D'
shared int counter = 0;                                // error: can be initialised only with `{}`
readonly int number;                                   // error: 'readonly' does not apply
void f(out sampler2D s) {}                             // error: cannot be an 'out'
void g(const out int n) {}                             // error: a parameter that is written
void main() { uniform int local; }                     // error: does not apply to a variable in a function
//== constants
const int a;                                      // error: needs an initialiser
const int b = one;                                // error: must be a constant expression
layout(constant_id = 0) const int c = 1;
layout(constant_id = 0) const int d = 1;          // error: constant_id 0 is taken
layout(constant_id = 1) const int e = c + 1;      // error: must be a plain constant
layout(constant_id = 2) const vec2 f = vec2(1);   // error: 'constant_id' does not apply
void main() { r[a] = b + int(gl_WorkGroupSize.x); }  // error: has no value before
//== arrays
int a[0];             // error: must be from 1
int b[2][];           // error: needs a size
int c[];
int d[];
struct S { int e[]; };  // error: an array in a struct needs a size
void main() {
  c[5] = 1;
  d[one] = 1;  // error: needs a size before a variable can index it
}
int c[3];  // error: it has been indexed with 5
//== narrow_types_outside_buffers
#extension GL_EXT_shader_16bit_storage : require
float16_t h;  // error: a 16-bit float in a variable outside a buffer
void main() {}
//== fragment_interface
#version 450
in vec4 a;                                       // error: 'a' needs `layout(location = ...)`
layout(location = 0) in int b;                   // error: must be 'flat'
layout(location = 1) flat in bool c;             // error: cannot be or hold a bool
layout(location = 2) in mat2 d;
layout(location = 3) in float e;                 // error: 'e' shares location 3 with 'd'
layout(location = 4, component = 2) in vec3 f;   // error: cannot start at component 2
layout(location = 8) flat smooth in float g;     // error: a second interpolation qualifier
layout(location = 9) invariant in float h;       // error: anything but an output
in Block { layout(location = 10) float i; float j; };  // error: either the block needs a location
layout(location = 0) out mat2 k;                 // error: a struct or matrix
layout(location = 40) out vec4 l;                // error: beyond gl_MaxDrawBuffers
out vec2 gl_FragDepth;                           // error: has the type 'float', not 'vec2'
void main() {
  gl_FragColor = vec4(1);  // error: layout(location = 0) out vec4 color;
  gl_Position = vec4(1);   // error: a fragment shader has no variable 'gl_Position'
  gl_FragCord;             // error: did you mean 'gl_FragCoord'?
}
// stage: frag
//== vertex_built_ins
#version 450
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[9]; };  // error: the limit MaxClipDistances is 8
void main() {
  gl_PointSize = 1.0;               // error: is not among the members
  gl_Position.x = gl_VertexID;      // error: use 'gl_VertexIndex'
  gl_Position.y = gl_ViewIndex;     // error: #extension GL_EXT_multiview
}
invariant gl_Missing;  // error: is not a variable that has been declared
// stage: vert
//== geometry_interface
#version 450
layout(location = 0) in vec4 single;   // error: must be an array
layout(location = 1) in vec4 pair[2];  // error: the input primitive's vertex count is 3
layout(triangles) in;
layout(lines) in;                      // error: contradicts an earlier layout
layout(triangles) out;                 // error: does not apply to 'out'
layout(location = 0, xfb_offset = 0) out vec4 a;
layout(location = 1, xfb_offset = 8) out vec4 b;  // error: overlaps another at offset 8
void main() {}
// stage: geom
//== es
#version 310 es
float a;                                           // error: add `precision mediump float;`
float b;
int c[];                                           // error: needs a size
double d;                                          // error: 'double'
mediump bool e;                                    // error: takes no precision qualifier
layout(binding = 0, rgba8) uniform lowp image2D f;  // error: must be 'readonly' or 'writeonly'
layout(location = 0) in Block { vec4 g; };         // error: shader_io_blocks
void main() {}
// stage: frag
//== nv_mesh_shader
#version 450
#extension GL_NV_mesh_shader : require
layout(points, max_vertices = 1, max_primitives = 1) out;
taskNV out Task { uint a; } task[1];  // error: 'taskNV' is for a task shader's output or a mesh shader's input
void main() {
  gl_MeshVerticesEXT[0].gl_PointSize = 1.0;  // error: GL_EXT_mesh_shader
}
// stage: mesh
