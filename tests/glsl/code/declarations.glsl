//== offsets_of_the_three_packings
#extension GL_EXT_scalar_block_layout : require
struct S { double d; float f; };
layout(binding = 1, std140) uniform A { float a; vec3 b; float c; float d[2]; mat2x3 e; S f; bool g; } a;
layout(binding = 2, std430) buffer B { float a; vec3 b; float c; float d[2]; mat2x3 e; S f; bool g; } b;
layout(binding = 3, scalar) buffer C { float a; vec3 b; float c; float d[2]; mat2x3 e; S f; bool g; } c;
void main() {}
// has: %A 1 Offset 16
// has: %A 2 Offset 28
// has: %A 4 Offset 64
// has: %A 6 Offset 112
// has: %B 4 Offset 48
// has: %B 6 Offset 96
// has: %C 1 Offset 4
// has: %C 4 MatrixStride 12
// has: %C 5 Offset 56
// has: %C 6 Offset 68
//== row_major_reaches_into_structs
struct S { mat2x3 m; };
layout(binding = 1, std430, row_major) buffer B { S s; layout(column_major) mat2x3 n; float end; };
void main() {}
// has: %S 0 RowMajor
// has: %S 0 MatrixStride 8
// has: %B 1 ColMajor
// has: %B 2 Offset 64
//== offset_and_align
layout(binding = 1, std140) uniform U { layout(offset = 32) float a; layout(offset = 0) float b; layout(align = 64) float c; };
void main() {}
// has: %U 0 Offset 32
// has: %U 1 Offset 0
// has: %U 2 Offset 64
//== without_a_packing_offsets_round_up
layout(binding = 1) uniform U { float a; layout(offset = 4) vec2 b; };
void main() {}
// has: %U 1 Offset 8
//== unused_declarations_stay
layout(set = 3, binding = 7) uniform sampler2D unused;
layout(constant_id = 9) const bool flag = true;
layout(push_constant) uniform Push { int n; };
void main() {}
// has: %unused Binding 7
// has: %unused DescriptorSet 3
// has: %flag SpecId 9
// has: %Push = OpTypeStruct
// lacks: BuiltIn
//== old_targets_have_buffer_blocks
void main() { r[0] = 5; }
// target: vulkan1.0
// has: %Results BufferBlock
// gives: 5
//== memory_qualifiers
layout(binding = 1) readonly restrict buffer B { int a; coherent int b; } b;
layout(binding = 2, rgba8) writeonly uniform image2D picture;
void main() {}
// has: %B 0 NonWritable
// has: %B 1 Coherent
// has: %b Restrict
// has: %picture NonReadable
// lacks: %B 0 Coherent
//== arrays_take_the_largest_index
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform sampler2D few[];
layout(binding = 2) uniform sampler2D many[];
int late[];
void main() {
  int list[];
  list[4] = late[1] = 3;
  r[0] = list[4];
  if (zero > 0) r[0] = textureSize(few[6], 0).x + textureSize(many[one], 0).x;
}
int late[9];
// has: _uint_7 UniformConstant
// has: _uint_9 Private
// has: _uint_5 Function
// has: OpCapability RuntimeDescriptorArray
//== specialised_sizes
layout(constant_id = 0) const int n = 2;
layout(local_size_x_id = 1, local_size_y = 1) in;
shared int tile[gl_WorkGroupSize.x];
int sum(int list[n * 2]) { return list[11] + list.length(); }
void main() {
  int list[n * 2];
  list[n * 2 - 1] = 30;
  r[0] = sum(list);
  r[1] = tile.length();
}
// gives: 42 1
// has: BuiltIn WorkgroupSize
//== spirv_1_6_has_local_size_ids
layout(local_size_x_id = 1) in;
void main() { r[0] = int(gl_WorkGroupSize.x); }
// target: vulkan1.3
// has: LocalSizeId
// lacks: WorkgroupSize
//== limits_can_be_specialised
layout(constant_id = 0) gl_MaxDrawBuffers;
void main() { r[0] = gl_MaxDrawBuffers; r[1] = gl_MaxComputeWorkGroupSize.z; }
// gives: 6 64
//== references_may_be_circular
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Odd;
struct Link { Odd next; };
layout(buffer_reference) buffer Even { Link link; int value; };
layout(buffer_reference) buffer Odd { Even next; };
layout(push_constant) uniform P { Link first; };
void main() { r[0] = first.next.next.link.next.next.value; }
// has: PhysicalStorageBuffer64
//== shared_blocks_alias
#extension GL_EXT_shared_memory_block : require
shared Words { uint words[4]; };
shared Vector { uvec4 vector; };
void main() { words[0] = vector.y; }
// has: WorkgroupMemoryExplicitLayoutKHR
// has: Aliased
//== narrow_storage
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(push_constant) uniform P { uint8_t b; };
layout(binding = 1) uniform U { float16_t h; };
void main() {}
// has: StoragePushConstant8
// has: UniformAndStorageBuffer16BitAccess
// lacks: OpCapability Float16
//== scopes_hide_and_restore
struct T { int a; };
const int n = 1;
void main() {
  { int T = 5; const int n = n + 1; r[0] = T + n; }
  r[1] = T(n).a;
}
// gives: 7 1
//== vertex_outputs_follow_the_version
#version 330
void main() { gl_Position = vec4(gl_VertexIndex); }
// stage: vert
// has: %gl_PerVertex 2 BuiltIn ClipDistance
// lacks: CullDistance
// lacks: OpCapability ClipDistance
//== vertex_outputs_declared_again
#version 450
out gl_PerVertex { float gl_ClipDistance[]; invariant vec4 gl_Position; };
void main() { gl_ClipDistance[2] = 1.0; }
// stage: vert
// has: %gl_PerVertex 0 BuiltIn Position
// has: %gl_PerVertex 0 Invariant
// has: %gl_PerVertex = OpTypeStruct %v4float %_arr_float_uint_3
// has: OpCapability ClipDistance
//== invariant_struct
#version 450
struct S { vec4 v; };
layout(location = 0) invariant out S s;
void main() { S copy = S(vec4(1)); s = copy; }
// stage: vert
// has: 0 Invariant
//== members_count_locations_on
#version 450
layout(location = 1) in Block { flat dvec4 wide; mat2 m; layout(location = 9) float late; float last; };
layout(location = 5, component = 2) in vec2 back;
layout(location = 5) in vec2 front;
void main() {}
// stage: frag
// has: %Block 1 Location 3
// has: %Block 3 Location 10
// has: %back Component 2
// lacks: %_ Location
//== fragment_modes
#version 450
layout(early_fragment_tests) in;
layout(depth_less) out float gl_FragDepth;
void main() { gl_FragDepth = float(gl_SampleID); }
// stage: frag
// has: OriginUpperLeft
// has: EarlyFragmentTests
// has: DepthLess
// has: DepthReplacing
// has: %gl_SampleID Flat
//== old_versions_have_a_colour
#version 330
void main() { gl_FragColor = vec4(1); }
// stage: frag
// has: %gl_FragColor Location 0
//== es_precision_has_scopes
#version 310 es
precision highp float;
layout(location = 0) out vec4 color;
void main() {
  { precision mediump float; float rough = color.x; color.y = rough; }
  float fine = color.z;
  color.w = fine;
}
// stage: frag
// has: %rough RelaxedPrecision
// lacks: %fine RelaxedPrecision
//== tessellation_sizes
#version 450
layout(location = 0) in vec4 given[];
layout(location = 0) out vec4 made[];
layout(vertices = 5) out;
void main() { made[gl_InvocationID] = given[gl_InvocationID] + gl_in.length(); gl_TessLevelInner[0] = 1.0; }
// stage: tesc
// has: Input__arr_v4float_uint_32 Input
// has: Output__arr_v4float_uint_5 Output
// has: %gl_TessLevelInner Patch
//== tessellation_defaults
#version 450
layout(quads) in;
void main() {}
// stage: tese
// has: SpacingEqual
// has: VertexOrderCcw
//== geometry_with_feedback
#version 450
layout(lines_adjacency, invocations = 2) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in vec4 given[];
layout(location = 0, stream = 1, xfb_buffer = 2, xfb_offset = 0) out Block { float a; dvec2 b; } block;
void main() {}
// stage: geom
// has: _uint_4 Input
// has: Invocations 2
// has: %Block 1 Offset 8
// has: %block XfbStride 24
// has: %block Stream 1
//== mesh_sizes
#version 460
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 6, max_primitives = 2) out;
layout(location = 0) perprimitiveEXT out vec4 face[];
void main() { gl_MeshVerticesEXT[0].gl_Position = vec4(0); gl_PrimitiveTriangleIndicesEXT[1] = uvec3(0, 1, 2); }
// stage: mesh
// has: _gl_MeshPerVertexEXT_uint_6 Output
// has: _v3uint_uint_2 Output
// has: _v4float_uint_2 Output
// has: %face PerPrimitiveEXT
//== two_names_for_one_built_in
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 payload;
void main() { payload = gl_ObjectToWorld3x4EXT[0] + gl_ObjectToWorldEXT[3].x + gl_HitTEXT + gl_RayTmaxEXT; }
// stage: rchit
// has: OpTranspose
// lacks: %gl_HitTEXT
//== wide_ballot_masks
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
void main() { r[0] = int(gl_SubGroupEqMaskARB); r[1] = int(gl_SubGroupLtMaskARB >> 32); }
// gives: 1 0
//== spirv_1_6_has_no_sampled_buffers
layout(binding = 1) uniform isamplerBuffer texels;
layout(binding = 2) uniform itextureBuffer plain;
layout(binding = 3) uniform sampler any;
void main() { r[0] = texelFetch(texels, 0).x + texelFetch(isamplerBuffer(plain, any), 0).x; }
// target: vulkan1.3
// lacks: OpTypeSampledImage
//== spirv_intrinsics
#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
spirv_decorate(11, 5014) out int stencil;
spirv_storage_class(6) spirv_type(id = 21, 32, 0) word;
void main() { stencil = 1; }
// stage: frag
// has: StencilRefReplacingEXT
// has: %stencil BuiltIn FragStencilRefEXT
// has: %word = OpVariable %_ptr_Private_uint Private
//== specialised_clamp_mode
#extension GL_NV_cooperative_matrix2 : require
layout(constant_id = 0) const uint mode = 1;
void main() { tensorLayoutNV<2, mode> tensor = createTensorLayoutNV(2, mode); }
// target: vulkan1.3
// has: OpTypeTensorLayoutNV %uint_2 %mode
//== a_shadow_sampler_makes_a_depth_texture
#version 450
layout(binding = 0) uniform texture2D depth, passed;
layout(binding = 1) uniform samplerShadow comparing;
layout(binding = 2) uniform sampler plain;
layout(location = 0) out float result;
float read(texture2D any) { return texture(sampler2D(any, plain), vec2(0)).x; }
void main() { result = texture(sampler2DShadow(depth, comparing), vec3(0)) + texture(sampler2DShadow(passed, comparing), vec3(0)) + read(passed); }
// stage: frag
// has: OpTypeImage %float 2D 1 0 0 1
//== memory_qualifiers_are_as_loose_as_in_glslang
#extension GL_EXT_buffer_reference : require
layout(binding = 1) writeonly buffer Sums { float sums[]; };
layout(buffer_reference) readonly buffer Fixed { float value; };
layout(push_constant) uniform P { Fixed target; };
void main() { sums[0] *= 2.0; target.value = abs(sums[1]); }
// has: OpFMul
//== the_local_size_precedes_workgroup_matrices
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x_id = 0) in;
coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
void main() { matrix[0] = 1.0; }
// target: vulkan1.3
// has: LocalSizeId
//== a_reference_with_an_instance_needs_no_binding
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int value; } unused;
layout(binding = 1, buffer_reference_align = 8) uniform Roots { Node first; };
void main() { r[0] = first.value; }
// has: %unused Binding 0
//== readonly_does_not_hold_for_references
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) readonly buffer Counter { int value; };
layout(push_constant) uniform P { Counter first; writeonly Counter second; };
readonly Counter choose() {
  readonly Counter chosen = first;
  if (one > second.value) chosen = first;
  return chosen;
}
void main() { atomicAdd(choose().value, 1); }
// has: OpAtomicIAdd
//== writeonly_memory_is_read_where_glslang_allows_it
layout(binding = 1) writeonly buffer B { int index; bool flag; };
int read() { return index; }
void main() {
  if (flag) r[index] = read();
  switch (index) { case 1: r[0] = 2; }
}
// has: %B 0 NonReadable
//== coherence_within_a_workgroup_has_no_decoration
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 1) workgroupcoherent buffer B { int a; };
void main() { a = one; }
// lacks: Coherent
//== readonly_shader_record
#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT) readonly buffer Record { float weight; };
layout(location = 0) rayPayloadInEXT float result;
void main() { result = weight; }
// stage: rchit
// has: %Record 0 NonWritable
//== nv_task_shader
#version 450
#extension GL_NV_mesh_shader : require
layout(local_size_x = 32) in;
taskNV out Task { bool any; vec3 centre; uint ids[32]; } task;
void main() {
  task.any = true;
  task.ids[gl_LocalInvocationID.x] = gl_WorkGroupID.x;
  gl_TaskCountNV = 2;
}
// stage: task
// target: vulkan1.0
// has: OpEntryPoint TaskNV
// has: %Task 2 Offset 28
// has: %Task 2 PerTaskNV
// has: BuiltIn TaskCountNV
// lacks: MeshShadingEXT
//== nv_mesh_shader
#version 450
#extension GL_NV_mesh_shader : require
layout(lines, max_vertices = 4, max_primitives = 300) out;
taskNV in Task { uint first; };
layout(location = 0) perprimitiveNV out uint id[];
void main() {
  gl_MeshVerticesNV[0].gl_Position = vec4(first);
  gl_MeshPrimitivesNV[0].gl_Layer = 1;
  id[0] = first;
  gl_PrimitiveIndicesNV[first] = 1;
  writePackedPrimitiveIndices4x8NV(4, 0x03020100u);
  gl_PrimitiveCountNV = 1;
}
// stage: mesh
// has: OpEntryPoint MeshNV
// has: OpTypeArray %uint %uint_600
// has: OpWritePackedPrimitiveIndices4x8NV
// lacks: MeshShadingEXT
//== nv_per_primitive_input
#version 450
#extension GL_NV_mesh_shader : require
layout(location = 0) perprimitiveNV in vec4 tint;
layout(location = 0) out vec4 color;
void main() { color = tint; }
// stage: frag
// has: SPV_NV_mesh_shader
// lacks: MeshShadingEXT
//== a_derived_size_may_be_zero_by_default
layout(constant_id = 0) const int tile = 1;
const int rows = tile / 2;
const int same_rows = rows;
int count(int cells[rows]) { return cells.length(); }
void main() {
  int cells[same_rows];
  r[0] = count(cells);  // gives: 3
}
//== an_integer_for_each_primitive_need_not_be_flat
#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) perprimitiveEXT in Primitive { uint id; };
layout(location = 0) out uint color;
void main() { color = id; }
// stage: frag
// has: PerPrimitiveEXT
//== matrices_of_bfloats_declare_both_extensions
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_bfloat16 : require
coopmat<bfloat16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> matrix;
void main() { coopMatLoad(matrix, r, 0, 16, gl_CooperativeMatrixLayoutRowMajor); }
// has: SPV_KHR_bfloat16
// has: SPV_KHR_cooperative_matrix
