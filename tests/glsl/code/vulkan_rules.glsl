//== any_hit_has_no_outgoing_payload
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadEXT vec4 payload;
void main() {
  payload.x = 1.0;  // error: an any-hit shader cannot use an outgoing payload
  payload.y = 2.0;
}
// stage: rahit
//== unreached_code_may_break_the_rules
#extension GL_EXT_ray_tracing : require
#extension GL_KHR_memory_scope_semantics : require
layout(location = 0) rayPayloadEXT vec4 payload;
void for_other_stages() { payload.x = 1.0; controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0); }
void main() { r[0] = 1; }
// stage: rahit
// lacks: OpControlBarrier
//== mesh_outputs_cannot_be_read
#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 2, max_primitives = 1) out;
layout(location = 0) out vec4 color[];
void scale(inout vec4 value) { value *= 2.0; }
void main() {
  color[1].xz = color[0].yw = vec2(1);
  color[1] = color[0];                        // error: a mesh shader cannot read its outputs
  gl_MeshVerticesEXT[0].gl_Position.y *= -1;  // error: a mesh shader cannot read its outputs
  scale(color[0]);                            // error: a mesh shader cannot read its outputs
}
// stage: mesh
//== execution_scopes
#extension GL_KHR_memory_scope_semantics : require
void main() {
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, 0, 0);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeSubgroup, 0, 0);  // error: in a vertex shader must be gl_ScopeSubgroup
}
// stage: vert
//== missing_memory_scopes_are_widened
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 1) workgroupcoherent buffer B { int count; };
layout(binding = 2, r32i) workgroupcoherent uniform iimage2D image;
void main() {
  count = imageLoad(image, ivec2(0)).x + atomicAdd(r[0], 1, gl_ScopeWorkgroup, 0, 0);
  memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
// stage: frag
// has: OpMemoryBarrier %uint_5
//== an_acceleration_structure_from_an_address_is_passed
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing : require
layout(binding = 1) uniform accelerationStructureEXT scenes[2];
bool hits(accelerationStructureEXT scene) {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 1.0);
  return rayQueryProceedEXT(query);
}
void main() { r[0] = int(hits(accelerationStructureEXT(uvec2(one))) || hits(scenes[one])); }
// has: OpConvertUToAccelerationStructureKHR
