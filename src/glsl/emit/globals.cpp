#include <algorithm>

#include "glsl/check/builtin_variables.h"
#include "glsl/emit/decorations.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/functions.h"
#include "glsl/emit/heaps.h"
#include "glsl/emit/types.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

Mode mode_of_global(const Checker& checker, const Variable& variable) {
  switch (variable.storage()) {
    case Storage::Input: return Mode::Input;
    case Storage::Output: return Mode::Output;
    case Storage::Uniform: return without_arrays(variable.type)->is_block() ? Mode::Uniform : Mode::UniformConstant;
    case Storage::Buffer: return checker.modes.storage_buffer_class ? Mode::StorageBuffer : Mode::Uniform;
    case Storage::PushConstant: return Mode::PushConstant;
    case Storage::ShaderRecord: return Mode::ShaderRecordBufferKHR;
    case Storage::Shared: return Mode::Workgroup;
    case Storage::TaskPayload: return Mode::TaskPayloadWorkgroupEXT;
    case Storage::RayPayload: return Mode::RayPayloadKHR;
    case Storage::IncomingRayPayload: return Mode::IncomingRayPayloadKHR;
    case Storage::HitAttribute: return Mode::HitAttributeKHR;
    case Storage::CallableData: return Mode::CallableDataKHR;
    case Storage::IncomingCallableData: return Mode::IncomingCallableDataKHR;
    case Storage::HitObjectAttribute: return Mode::HitObjectAttributeEXT;
    case Storage::HitObjectAttributeNV: return Mode::HitObjectAttributeNV;
    case Storage::TileImage: return Mode::TileImageEXT;
    case Storage::Spirv: return variable.qualifiers.spirv_storage;
    default: return Mode::Private;
  }
}

void require_builtin_capability(Emitter& emitter, uint16_t builtin) {
  if (builtin == 0) return;
  const BuiltinVariable& row = builtin_variable(builtin);
  spv::Capability capability = row.capability;
  if (capability == spv::Capability::ShaderViewportIndexLayerEXT) {
    const bool is_layer = row.built_in == spv::BuiltIn::Layer;
    if (emitter.shader.version >= spirv_version(1, 5))
      capability = is_layer ? spv::Capability::ShaderLayer : spv::Capability::ShaderViewportIndex;
  }

  if (capability != spv::Capability::Shader) require_capability(emitter, capability);
}

Id& id_slot(Emitter& emitter, const Variable& variable) {
  if (emitter.variables.size() <= variable.number) emitter.variables.resize(emitter.checker.variable_count);
  return emitter.variables[variable.number];
}

Id specializable(Shader& shader, Id known, uint32_t constant_id) {
  const Inst& value = shader[known];
  const Op op = value.op == Op::ConstantTrue    ? Op::SpecConstantTrue
                : value.op == Op::ConstantFalse ? Op::SpecConstantFalse
                                                : Op::SpecConstant;
  const Id id = shader.add_global(op, value.type, {}, value.literals());
  decorate(shader, id, spv::Decoration::SpecId, {constant_id});
  return id;
}

}  // namespace

void require_capability(Emitter& emitter, spv::Capability capability) {
  // It is implied, but glslang lists it.
  if (capability >= spv::Capability::GroupNonUniformVote && capability <= spv::Capability::GroupNonUniformQuad)
    require_capability(emitter, spv::Capability::GroupNonUniform);
  if (std::ranges::find(emitter.capabilities, capability) == emitter.capabilities.end())
    emitter.capabilities.push_back(capability);
}

void note_member_use(Emitter& emitter, const Member& member) { require_builtin_capability(emitter, member.builtin); }

Id variable_pointer(Emitter& emitter, const Variable& variable) {
  if (variable.qualifiers.layout.descriptor_heap) return heap_of(emitter, variable);
  if (const Id known = id_slot(emitter, variable)) return known;
  Shader& shader = emitter.shader;
  const Mode mode = mode_of_global(emitter.checker, variable);
  const Id type = stored_type(emitter, variable.type, {.is_invariant = variable.qualifiers.has(Qualifier::Invariant)});
  SmallVector<Id, 1> initializer;
  if (has_static_initializer(variable))
    initializer.push_back(mode == Mode::Workgroup ? null_constant(shader, type)
                                                  : emit_value(emitter, *variable.initializer));
  const Id id =
      shader.add_global(Op::Variable, pointer_type(shader, mode, type), initializer, {static_cast<uint32_t>(mode)});
  decorate_global(emitter, id, variable);
  require_builtin_capability(emitter, variable.builtin);
  require_narrow_storage(emitter, variable.type, variable.storage());
  emitter.emitted_globals.push_back(&variable);
  return id_slot(emitter, variable) = id;
}

Id workgroup_size_constant(Emitter& emitter) {
  if (emitter.workgroup_size) return emitter.workgroup_size;
  Shader& shader = emitter.shader;
  const ShaderModes& modes = emitter.checker.modes;
  Op op = Op::ConstantComposite;
  std::array<Id, 3> size;
  for (size_t axis = 0; axis < size.size(); ++axis) {
    size[axis] = uint_constant(shader, modes.local_size[axis].value_or(1));
    if (!modes.local_size_id[axis]) continue;
    size[axis] = specializable(shader, size[axis], *modes.local_size_id[axis]);
    op = Op::SpecConstantComposite;
  }
  return emitter.workgroup_size = shader.add_global(op, ir_type(emitter, basic_type(Base::Uint, 3)), size);
}

Id specialization_constant(Emitter& emitter, const Variable& variable) {
  if (&variable == emitter.checker.declared.workgroup_size) return workgroup_size_constant(emitter);
  if (const Id known = id_slot(emitter, variable)) return known;
  Shader& shader = emitter.shader;
  Id id = emit_value(emitter, *variable.value);
  if (const LayoutValue constant_id = variable.qualifiers.layout.constant_id) {
    id = specializable(shader, id, *constant_id);
    if (is_relaxed(variable.qualifiers.precision)) shader[id].flags |= Flag::RelaxedPrecision;
    add_spirv_decorations(emitter, id, variable.qualifiers);
  }
  if (!is_known_constant(shader, id) && name_of(shader, id).empty())
    set_name(shader, id, emitter.checker.names[variable.name]);
  return id_slot(emitter, variable) = id;
}

}  // namespace sheen::glsl
