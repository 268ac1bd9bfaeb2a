#include <algorithm>

#include "glsl/emit/bindings.h"
#include "glsl/emit/depth_textures.h"
#include "glsl/emit/execution_modes.h"
#include "glsl/emit/functions.h"
#include "glsl/emit/narrow_arithmetic.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/edit/float_controls.h"

namespace sheen::glsl {
namespace {

struct StageInSpirv {
  spv::ExecutionModel model;
  spv::Capability capability;
};

StageInSpirv stage_in_spirv(const Dialect& dialect) {
  using Model = spv::ExecutionModel;
  using spv::Capability;
  if (has_older_meshes(dialect) && includes(in_stage::task | in_stage::mesh, dialect.stage))
    return {dialect.stage == Stage::Task ? Model::TaskNV : Model::MeshNV, Capability::MeshShadingNV};
  switch (dialect.stage) {
    case Stage::Vertex: return {Model::Vertex, Capability::Shader};
    case Stage::TessControl: return {Model::TessellationControl, Capability::Tessellation};
    case Stage::TessEvaluation: return {Model::TessellationEvaluation, Capability::Tessellation};
    case Stage::Geometry: return {Model::Geometry, Capability::Geometry};
    case Stage::Fragment: return {Model::Fragment, Capability::Shader};
    case Stage::Compute: return {Model::GLCompute, Capability::Shader};
    case Stage::RayGeneration: return {Model::RayGenerationKHR, Capability::RayTracingKHR};
    case Stage::Intersection: return {Model::IntersectionKHR, Capability::RayTracingKHR};
    case Stage::AnyHit: return {Model::AnyHitKHR, Capability::RayTracingKHR};
    case Stage::ClosestHit: return {Model::ClosestHitKHR, Capability::RayTracingKHR};
    case Stage::Miss: return {Model::MissKHR, Capability::RayTracingKHR};
    case Stage::Callable: return {Model::CallableKHR, Capability::RayTracingKHR};
    case Stage::Task: return {Model::TaskEXT, Capability::MeshShadingEXT};
    case Stage::Mesh: return {Model::MeshEXT, Capability::MeshShadingEXT};
  }
  return {};
}

// In the order of the source, so that a long chain of them needs no deep stack.
void emit_specialization_constants(Emitter& emitter) {
  // A matrix of workgroup scope must follow the constants of LocalSizeId.
  if (emitter.checker.modes.has_specialized_size()) workgroup_size_constant(emitter);
  for (const Variable* global : emitter.checker.globals) {
    if (global->is_specialization_constant) specialization_constant(emitter, *global);
  }
}

// Engines reflect on what is declared, used or not. A built-in counts as declared once the source declares it again.
void emit_unused_globals(Emitter& emitter) {
  const bool drops_samplers = emitter.checker.compilation.extras.switches.combine_samplers;
  for (const Variable* global : emitter.checker.globals) {
    const bool is_dropped = drops_samplers && without_arrays(global->type)->kind == TypeKind::Sampler;
    if (global->value == nullptr && global->location && !is_dropped) variable_pointer(emitter, *global);
  }
}

void emit_entry_point(Emitter& emitter, Id function) {
  Shader& shader = emitter.shader;
  std::vector<Id> operands{function};
  for (const Id id : shader.globals) {
    if (!is_global_variable(shader, id)) continue;
    const Mode mode = mode_of(shader, id);
    if (shader.version >= spirv_version(1, 4) || mode == Mode::Input || mode == Mode::Output) operands.push_back(id);
  }
  const std::string& name = emitter.checker.compilation.options.entry_point;
  std::vector<uint32_t> literals = string_words(name.empty() ? "main" : name);
  literals.insert(literals.begin(), static_cast<uint32_t>(stage_in_spirv(emitter.checker.dialect).model));
  shader.entry_points.push_back(shader.create(Op::EntryPoint, {}, operands, literals));
}

void emit_source_notes(Shader& shader, const Dialect& dialect) {
  const auto language = static_cast<uint32_t>(dialect.es ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL);
  shader.source_notes.push_back(shader.create(Op::Source, {}, {}, {language, dialect.version}));
  for (const Extension extension : dialect.requested())
    shader.source_notes.push_back(shader.create(Op::SourceExtension, {}, {}, string_words(name_of(extension))));
}

void emit_preamble(Emitter& emitter) {
  using spv::Capability;
  Shader& shader = emitter.shader;
  ShaderModes& modes = emitter.checker.modes;
  for (const Capability capability : modes.spirv_capabilities) require_capability(emitter, capability);
  if (modes.vulkan_memory_model) require_capability(emitter, Capability::VulkanMemoryModel);
  if (modes.physical_addresses) require_capability(emitter, Capability::PhysicalStorageBufferAddresses);
  if (modes.primitive_culling) require_capability(emitter, Capability::RayTraversalPrimitiveCullingKHR);
  const Dialect& dialect = emitter.checker.dialect;
  if (dialect.pragmas.use_variable_pointers) require_capability(emitter, Capability::VariablePointers);
  if (modes.opacity_micromaps) require_capability(emitter, Capability::RayTracingOpacityMicromapEXT);
  // The two extensions have the same enumerants, and a device may offer only one.
  if (!dialect.enabled(Extension::EXT_fragment_shader_barycentric) &&
      std::ranges::count(emitter.capabilities, Capability::FragmentBarycentricKHR) != 0)
    modes.spirv_extensions.emplace_back("SPV_NV_fragment_shader_barycentric");
  for (const Capability capability : emitter.capabilities)
    shader.preamble.push_back(shader.create(Op::Capability, {}, {}, {static_cast<uint32_t>(capability)}));

  std::ranges::sort(modes.spirv_extensions);
  const auto repeated = std::ranges::unique(modes.spirv_extensions);
  modes.spirv_extensions.erase(repeated.begin(), repeated.end());
  for (const std::string_view name : modes.spirv_extensions)
    shader.preamble.push_back(shader.create(Op::Extension, {}, {}, string_words(name)));

  const auto addressing =
      modes.physical_addresses ? spv::AddressingModel::PhysicalStorageBuffer64 : spv::AddressingModel::Logical;
  const auto model = modes.vulkan_memory_model ? spv::MemoryModel::Vulkan : spv::MemoryModel::GLSL450;
  shader.preamble.push_back(
      shader.create(Op::MemoryModel, {}, {}, {static_cast<uint32_t>(addressing), static_cast<uint32_t>(model)}));
}

}  // namespace

void emit_translation_unit(Emitter& emitter) {
  Shader& shader = emitter.shader;
  const Dialect& dialect = emitter.checker.dialect;
  shader.version = dialect.target.spirv_version();
  const spv::Capability of_stage = stage_in_spirv(dialect).capability;
  const bool is_older = of_stage == spv::Capability::RayTracingKHR && dialect.enabled(Extension::NV_ray_tracing);
  require_capability(emitter, is_older ? spv::Capability::RayTracingNV : of_stage);
  emit_specialization_constants(emitter);
  const Id function = emit_functions(emitter);
  const size_t used_count = emitter.emitted_globals.size();
  emit_unused_globals(emitter);
  assign_bindings(emitter, used_count);
  emit_entry_point(emitter, function);
  emit_execution_modes(emitter, function);
  emit_source_notes(shader, dialect);
  mark_depth_textures(emitter);
  match_image_formats(emitter);
  require_narrow_arithmetic(emitter);
  emit_preamble(emitter);
  resolve_float_controls(shader);
}

}  // namespace sheen::glsl
