#include "glsl/emit/vulkan_rules.h"

#include "glsl/check/availability.h"
#include "glsl/emit/emitter.h"
#include "ir/types.h"

namespace sheen::glsl {

void check_global_use(Emitter& emitter, const Expression& use) {
  const Variable& variable = *use.variable;
  Checker& checker = emitter.checker;
  if (variable.storage() != Storage::RayPayload || checker.dialect.stage != Stage::AnyHit) return;
  if (variable.number < emitter.variables.size() && emitter.variables[variable.number]) return;  // once is enough
  checker.messages.error(use.location, "an any-hit shader cannot use an outgoing payload, since it traces no rays");
  checker.messages.note(variable.location, "for the payload of the current ray, declare it 'rayPayloadInEXT'");
}

void check_load(Emitter& emitter, const MemoryPlace& place) {
  Checker& checker = emitter.checker;
  if (checker.dialect.stage != Stage::Mesh || mode_of(emitter.shader, place.base) != Mode::Output ||
      !checker.dialect.enabled(Extension::EXT_mesh_shader))
    return;
  checker.messages.error(place.location, "a mesh shader cannot read its outputs; keep the value in another variable");
}

void check_opaque_argument(Emitter& emitter, const MemoryPlace& place) {
  Messages& messages = emitter.checker.messages;
  if (place.is_temporary) {
    messages.warning(place.location, "SPIR-V cannot pass a computed '{}' to a function; only optimisation mends this",
                     type_name(emitter.checker.names, place.type));
  } else if (!place.indices.empty() && mode_of(emitter.shader, place.base) == Mode::Private) {
    messages.warning(place.location,
                     "SPIR-V cannot pass one '{}' of an array to a function; only optimisation mends this",
                     type_name(emitter.checker.names, place.type));
  }
}

void check_execution_scope(Emitter& emitter, spv::Scope scope, Location location) {
  const Stage stage = emitter.checker.dialect.stage;
  const bool has_workgroups = includes(in_stage::workgroups | in_stage::control, stage);
  if (scope == spv::Scope::Subgroup || (scope == spv::Scope::Workgroup && has_workgroups)) return;
  emitter.checker.messages.error(location, "the execution scope of a barrier in {} must be gl_ScopeSubgroup{}",
                                 shader_noun(stage), has_workgroups ? " or gl_ScopeWorkgroup" : "");
}

}  // namespace sheen::glsl
