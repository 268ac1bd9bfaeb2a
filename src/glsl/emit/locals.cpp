#include "glsl/emit/locals.h"

#include "glsl/emit/debug_info.h"
#include "glsl/emit/decorations.h"
#include "glsl/emit/emitter.h"
#include "ir/annotations.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

// A function may be passed a global one of these or a local one, so all are Private.
bool is_query_object(const Type* type) {
  const TypeKind kind = without_arrays(type)->kind;
  return kind == TypeKind::RayQuery || kind == TypeKind::HitObject || kind == TypeKind::HitObjectNV;
}

// An acceleration structure may be computed from an address, and no variable can hold that. So it is passed as a value.
bool is_opaque_memory(const Type* type) {
  return type->holds.any(Holds::Opaque) && type->kind != TypeKind::AccelerationStructure;
}

bool points_to_reference(const Shader& shader, Id pointer) {
  const Id held = without_array_levels(shader, pointee_type(shader, shader.type_of(pointer)));
  return is_pointer(shader, held) && mode_of_type(shader, held) == Mode::PhysicalStorageBuffer;
}

// SPIR-V wants to know whether each reference that is held in a variable or passed may alias another.
void decorate_aliasing(Shader& shader, Id pointer, bool is_restricted) {
  if (!points_to_reference(shader, pointer)) return;
  decorate(shader, pointer, is_restricted ? spv::Decoration::RestrictPointer : spv::Decoration::AliasedPointer);
}

Id insert_local(Emitter& emitter, Id type, Precision precision) {
  Shader& shader = emitter.shader;
  Builder top = emitter.builder;
  top.set_location({});
  top.move_to(shader[emitter.code.last_variable].next);
  const Id variable = emitter.code.last_variable = top.variable(type);
  shader[variable].flags = precision_flags(precision);
  return variable;
}

void name_local(Emitter& emitter, const Variable& variable, Id id) {
  add_spirv_decorations(emitter, id, variable.qualifiers);
  if (variable.name) set_name(emitter.shader, id, emitter.checker.names[variable.name]);
  if (emitter.variables.size() <= variable.number) emitter.variables.resize(emitter.checker.variable_count);
  emitter.variables[variable.number] = id;
  if (emitter.debug) emitter.debug->describe_local(variable, id);
}

void decorate_image_parameter(Emitter& emitter, const Variable& parameter, Id param) {
  const auto add = [&](QualifierSet qualifiers, spv::Decoration decoration) {
    if (parameter.qualifiers.has(qualifiers)) decorate(emitter.shader, param, decoration);
  };
  add(Qualifier::ReadOnly, spv::Decoration::NonWritable);
  add(Qualifier::WriteOnly, spv::Decoration::NonReadable);
  add(Qualifier::Restrict, spv::Decoration::Restrict);
}

}  // namespace

Id make_local(Emitter& emitter, Id type, Precision precision) {
  const Id variable = insert_local(emitter, type, precision);
  decorate_aliasing(emitter.shader, variable, false);
  return variable;
}

Id declare_local(Emitter& emitter, const Variable& variable) {
  Shader& shader = emitter.shader;
  const Id type = ir_type(emitter, variable.type);
  const Id pointer = is_query_object(variable.type)
                         ? shader.add_global(Op::Variable, pointer_type(shader, Mode::Private, type), {},
                                             {static_cast<uint32_t>(Mode::Private)})
                         : insert_local(emitter, type, variable.qualifiers.precision);
  decorate_aliasing(shader, pointer, variable.qualifiers.has(Qualifier::Restrict));
  name_local(emitter, variable, pointer);
  return pointer;
}

bool is_passed_by_pointer(const Variable& parameter) {
  return parameter.storage() != Storage::ParameterIn || is_opaque_memory(parameter.type);
}

Id parameter_type(Emitter& emitter, const Variable& parameter) {
  const Id type = ir_type(emitter, parameter.type);
  if (!is_passed_by_pointer(parameter)) return type;
  if (is_query_object(parameter.type)) return pointer_type(emitter.shader, Mode::Private, type);
  return pointer_type(emitter.shader, parameter.type->holds.any(Holds::Opaque) ? Mode::UniformConstant : Mode::Function,
                      type);
}

bool is_held_as_value(const Variable& variable) {
  return variable.storage() == Storage::ParameterIn && !variable.is_written && !is_opaque_memory(variable.type) &&
         !variable.type->holds.any(Holds::Array | Holds::CooperativeMatrix) &&
         (!variable.qualifiers.has(Qualifier::NonUniform) || variable.type->is_opaque());
}

void declare_parameter(Emitter& emitter, const Variable& parameter, Id param) {
  Shader& shader = emitter.shader;
  const bool is_restricted = parameter.qualifiers.has(Qualifier::Restrict);
  if (is_passed_by_pointer(parameter)) {
    decorate_aliasing(shader, param, is_restricted);
    if (without_arrays(parameter.type)->kind == TypeKind::Image) decorate_image_parameter(emitter, parameter, param);
  } else if (parameter.type->is_reference()) {
    decorate(shader, param, is_restricted ? spv::Decoration::Restrict : spv::Decoration::Aliased);
  }
  if (is_passed_by_pointer(parameter) || is_held_as_value(parameter)) {
    name_local(emitter, parameter, param);
  } else {
    emitter.builder.store(declare_local(emitter, parameter), param);
  }
}

}  // namespace sheen::glsl
