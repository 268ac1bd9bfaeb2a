//== precise_spreads_back_through_variables
layout(binding = 1) buffer B { float a, b, c; };
void main() {
  float product = a * b;
  precise float sum = product;
  c = sum;
}
// has: NoContraction
//== precise_does_not_spread_forward
layout(binding = 1) buffer B { float a, b, c; };
struct S { float exact, loose; };
void main() {
  S s = S(a, b);
  s.loose = a * b;
  precise float copy = s.exact;
  c = copy + s.loose;
}
// lacks: NoContraction
//== precise_result
layout(binding = 1) buffer B { float a; };
precise float square(float x) { return x * x; }
void main() { a = square(a); }
// has: NoContraction
//== highp_operand_keeps_precision
layout(binding = 1) buffer B { float a; };
void main() { a = a * 2.0 + float(one); }
// lacks: RelaxedPrecision
//== storage_only_types_get_no_arithmetic
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 1) buffer B { float16_t h; f16vec4 v; int16_t s; uint8_t b; u16vec2 u; };
void main() {
  h = float16_t(0.1);
  v = f16vec4(float(h) * 2.0);
  h = v.y;
  s = int16_t(b);
  b = uint8_t(one);
  u = u16vec2(vec2(v));
  r[0] = int(s) + ivec2(u).y;
}
// has: OpCapability StorageBuffer16BitAccess
// lacks: OpCapability Float16
// lacks: OpCapability Int16
// lacks: OpCapability Int8
//== narrow_arithmetic_is_declared
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 1) buffer B { float16_t h; int16_t s; };
void main() { h *= h; r[0] = s; }
// has: OpCapability Float16
// lacks: OpCapability Int16
//== nonuniform_reaches_the_resource
// stage: frag
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform texture2D textures[];
layout(binding = 2) uniform sampler nearest;
layout(binding = 3) buffer B { vec4 value; } buffers[];
layout(location = 0) out vec4 color;
void main() {
  color = texture(nonuniformEXT(sampler2D(textures[nonuniformEXT(one)], nearest)), vec2(0));
  nonuniformEXT int index = one;
  color += buffers[index + 1].value;
}
// has: OpCapability SampledImageArrayNonUniformIndexing
// has: OpCapability StorageBufferArrayNonUniformIndexing
//== references_know_their_alignment
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 32) buffer Node { vec4 a; vec2 b; float c; Node next; };
layout(binding = 1) buffer B { Node first; };
Node advance(const Node node, int count) { return node + count; }
void main() {
  Node node = advance(first, one).next;
  node += 2;
  node[1].a.x = node.b[0] + float(node - first);
  node.c = 1.0;
}
// has: Aligned 32
// has: Aligned 16
// has: Aligned 8
// lacks: Aligned 4
//== vulkan_memory_model_marks_accesses
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 1) devicecoherent buffer B { int a; volatile int b; };
shared int tile;
void main() { tile = a; b = tile; }
// has: Volatile|MakePointerAvailable|NonPrivatePointer
// has: OpCapability VulkanMemoryModelDeviceScope
//== images_pass_with_their_formats
layout(binding = 1, rgba8) uniform readonly image2D small;
layout(binding = 2, rgba32f) uniform readonly image2D large[2];
int width(readonly image2D image) { return imageSize(image).x; }
void main() { r[0] = width(small) + width(large[one]); }
// has: Rgba32f
//== attributes_become_controls
#extension GL_EXT_control_flow_attributes2 : require
#extension GL_EXT_control_flow_attributes : require
void main() {
  [[partial_count(4), unroll, dependency_length(3)]] for (int i = 0; i < one; ++i)
    [[dont_flatten]] if (i > 2) r[i] = 1;
}
// has: Unroll|DependencyLength|PartialCount 3 4
// has: DontFlatten
//== discard_kills_before_spirv_1_6
// stage: frag
void main() { if (one == 1) discard; }
// has: OpKill
//== discard_demotes_from_spirv_1_6
// stage: frag
// target: vulkan1.3
void main() { if (one == 1) discard; }
// has: OpDemoteToHelperInvocation
//== unreached_functions_are_left_out
int missing(int n);
int unused(int n) { return missing(n) * n; }
void main() {}
// lacks: OpIMul
//== references_can_be_constants
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Node { int value; };
#define fixed_node Node(uvec2(16, 2))
Node current = fixed_node;
void main() {
  int sized[uvec2(fixed_node).y];
  current.value = fixed_node.value + sized.length();
}
// lacks: OpCapability Int64
//== coherent_reference_needs_the_vulkan_model
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int value; };
layout(binding = 1) buffer B { Node first; };
void main() { coherent Node node = first; node.value = 1; }
// has: Aligned|MakePointerAvailable
//== cooperative_matrices_have_constants
// target: vulkan1.3
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
const Matrix ones = Matrix(1);
void main() {
  Matrix m = -ones * 2.0 + ones;
  float copy[m.length()];
  copy[one] = m[one]++ + ones[0];
  r[0] = int(copy[zero]);
}
// has: OpSpecConstantOp %uint CooperativeMatrixLengthKHR
//== wide_indices
#extension GL_EXT_shader_64bit_indexing : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#pragma promote_uint32_indices
#pragma shader_64bit_indexing
void main() { r[4000000000u] = r[uint(one)] + r[r.length64() - 1]; }
// has: OpArrayLength %ulong
// has: OpConstant %ulong 4000000000
// has: Shader64BitIndexingEXT
//== references_pass_in_every_way
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int value; };
struct Holder { Node node; bool flag; };
layout(binding = 1) buffer B { Node first, pair[2]; Holder holder; };
Node pick(Node changed, inout Node given, Holder held, Node list[2]) {
  changed = given;
  given = held.node;
  return held.flag ? changed : list[one];
}
void main() { pick(first, first, holder, pair).value = 1; }
// has: AliasedPointer
//== lengths_may_build_on_each_other
layout(constant_id = 0) const int n = 1;
#define NEXT(a, b) int b[a.length() * 2 - a.length()];
#define FOUR(a, b) NEXT(a, b##1) NEXT(b##1, b##2) NEXT(b##2, b##3) NEXT(b##3, b)
#define SIXTEEN(a, b) FOUR(a, b##x) FOUR(b##x, b##y) FOUR(b##y, b##z) FOUR(b##z, b)
int a[n];
SIXTEEN(a, b) SIXTEEN(b, c) SIXTEEN(c, d) SIXTEEN(d, e)
void main() { r[0] = e.length(); }  // gives: 6
//== spirv_type_as_the_component_of_a_matrix
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 32) in;
coopmat<spirv_type(capabilities = [9], id = 22, 16), gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> matrix;
void main() { coopMatLoad(matrix, r, 0, 8, 0); coopMatStore(matrix, r, 128, 8, 0); }
// has: OpTypeCooperativeMatrixKHR %half
