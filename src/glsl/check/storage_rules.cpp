#include "glsl/check/storage_rules.h"

#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/layout_rules.h"
#include "glsl/check/resolve_type.h"
#include "glsl/check/transform_feedback.h"

namespace sheen::glsl {
namespace {

bool is_stateful_object(const Type* type) {
  return type->kind == TypeKind::RayQuery || type->kind == TypeKind::HitObject || type->kind == TypeKind::HitObjectNV;
}

// GLSL ES keeps what passes between stages flat.
bool is_too_deep_for_es(const Type* type) {
  if (type->is_array()) return type->element->is_array() || type->element->is_struct();
  if (!type->is_struct()) return false;
  for (const Member& member : type->members()) {
    if (member.type->is_array() || member.type->is_struct()) return true;
  }
  return false;
}

void check_interface_variable(Checker& checker, Variable& variable) {
  const Dialect& dialect = checker.dialect;
  const Type* type = variable.type;
  const bool is_arrayed = is_arrayed_interface(dialect.stage, variable.qualifiers);
  if (is_arrayed && !type->is_array()) {
    checker.messages.error(variable.location, "this {} of {} must be an array, with an element for each {}",
                           variable.storage() == Storage::Input ? "input" : "output", shader_noun(dialect.stage),
                           variable.qualifiers.has(Qualifier::PerPrimitive) ? "primitive" : "vertex");
  } else if (is_arrayed) {
    add_arrayed_interface(checker, variable);
  }
  if (!without_arrays(type)->is_block()) check_interface_type(checker, variable.qualifiers, type, variable.location);
  const bool is_varying = dialect.stage == (variable.storage() == Storage::Input ? Stage::Fragment : Stage::Vertex);
  if (dialect.es && is_varying && !is_arrayed && is_too_deep_for_es(type))
    checker.messages.error(variable.location, "in GLSL ES, inputs and outputs cannot nest arrays and structs");
  add_to_transform_feedback(checker, variable);
}

void check_uniform_variable(Checker& checker, const Variable& variable) {
  const Type* element = without_arrays(variable.type);
  const std::string_view name = checker.names[variable.name];
  if (is_stateful_object(element) || element->kind == TypeKind::Attachment) {
    checker.messages.error(variable.location, "'{}' cannot be a uniform", type_name(checker.names, element));
  } else if (element->holds.any(Holds::Data)) {
    checker.messages.error(variable.location, "'{}' is not opaque, so in Vulkan it must be a member of a uniform block",
                           name);
  } else if (element->is_struct()) {
    checker.messages.error(variable.location,
                           "Vulkan has no structs of opaque uniforms; declare each member of '{}' alone", name);
  }
}

void check_memory_qualifiers(Checker& checker, const WrittenQualifiers& written, const Variable& variable) {
  const Type* element = without_arrays(variable.type);
  if (element->is_reference() || element->kind == TypeKind::Image || element->is_block()) return;
  const QualifierSet allowed = element->is_opaque() ? Qualifier::NonPrivate | Qualifier::NonTemporal : QualifierSet{};
  refuse_qualifiers(checker, written, memory_qualifiers - allowed, "anything but an image, a buffer or a reference");
}

// A shader can have one variable of such a storage, and shared memory is either all blocks or none.
void check_against_first_of_storage(Checker& checker, const Variable& variable) {
  const Storage storage = variable.storage();
  const auto [first, is_first] = checker.declared.first_of_storage.emplace(storage, &variable);
  if (is_first || first->second->type->is_error()) return;
  if (storage == Storage::PushConstant || storage == Storage::ShaderRecord || storage == Storage::TaskPayload ||
      storage == Storage::IncomingRayPayload || storage == Storage::IncomingCallableData ||
      storage == Storage::HitAttribute) {
    checker.messages.error(variable.location, "a shader can have only one '{}' declaration", storage_name(storage));
  } else if (storage == Storage::Shared &&
             without_arrays(variable.type)->is_block() != without_arrays(first->second->type)->is_block()) {
    checker.messages.error(variable.location, "shared variables must all be in blocks, or none of them");
  } else {
    return;
  }
  checker.messages.note(first->second->location, "the first is here");
}

Storage outgoing_storage(Storage storage) {
  if (storage == Storage::IncomingRayPayload) return Storage::RayPayload;
  return storage == Storage::IncomingCallableData ? Storage::CallableData : storage;
}

void add_payload(Checker& checker, Variable& variable) {
  const LayoutValue location = variable.qualifiers.layout.location;
  if (!location) return;
  const auto [known, is_new] =
      checker.declared.payloads.emplace(std::pair(outgoing_storage(variable.storage()), *location), &variable);
  if (is_new) return;
  checker.messages.error(variable.location, "location {} is taken", *location);
  checker.messages.note(known->second->location, "this has it");
}

void check_array_levels(Checker& checker, const Variable& variable) {
  const Storage storage = variable.storage();
  if (!variable.type->is_array() || !variable.type->element->is_array()) return;
  if (storage == Storage::Uniform || storage == Storage::Buffer)
    checker.messages.warning(variable.location,
                             "Vulkan has no arrays of arrays of descriptors; only optimisation flattens this one");
  if (storage != Storage::Input && storage != Storage::Output) return;
  for (const Type* level = variable.type->element; level->is_array(); level = level->element) {
    if (level->length.specialized != nullptr)
      checker.messages.error(variable.location, "only the outermost size of an input or output can be specialised");
  }
}

void check_type_for_storage(Checker& checker, Variable& variable) {
  const Type* element = without_arrays(variable.type);
  switch (variable.storage()) {
    case Storage::Input:
    case Storage::Output: check_interface_variable(checker, variable); return;
    case Storage::Uniform:
      if (!element->is_block()) check_uniform_variable(checker, variable);
      return;
    case Storage::Buffer:
      if (!element->is_block()) checker.messages.error(variable.location, "only a block can be a 'buffer'");
      return;
    case Storage::TileImage:
      checker.declared.tile_images.push_back(&variable);
      if (element->kind != TypeKind::Attachment)
        checker.messages.error(variable.location, "only an attachment can be 'tileImageEXT'");
      return;
    case Storage::PushConstant:
    case Storage::ShaderRecord:
    case Storage::Spirv: return;
    case Storage::RayPayload:
    case Storage::IncomingRayPayload:
    case Storage::CallableData:
    case Storage::IncomingCallableData:
    case Storage::HitObjectAttribute:
    case Storage::HitObjectAttributeNV: add_payload(checker, variable); break;
    default: break;
  }
  check_plain_variable_type(checker, variable);
}

}  // namespace

void check_invariant(Checker& checker, const WrittenQualifiers& written, Storage storage) {
  const Dialect& dialect = checker.dialect;
  const bool may_be_input = !dialect.at_least(420, 300) && dialect.stage != Stage::Vertex;
  if (storage != Storage::Output && !(storage == Storage::Input && may_be_input))
    refuse_qualifiers(checker, written, Qualifier::Invariant, "anything but an output");
}

void check_interface_qualifiers(Checker& checker, const WrittenQualifiers& written, Storage storage) {
  const Stage stage = checker.dialect.stage;
  const bool is_input = storage == Storage::Input;
  constexpr QualifierSet of_varyings = interpolation_qualifiers | auxiliary_qualifiers | Qualifier::PerPrimitive;
  check_invariant(checker, written, storage);
  if (!written.given.has(of_varyings)) return;
  if (!is_input && storage != Storage::Output) {
    // Interpolation means nothing here, and shaders that glslang takes have it.
    refuse_qualifiers(checker, written, Qualifier::Patch | Qualifier::PerPrimitive | Qualifier::PerVertex,
                      "anything but an input or output");
  } else if (stage == (is_input ? Stage::Vertex : Stage::Fragment)) {
    refuse_qualifiers(checker, written, of_varyings,
                      is_input ? "a vertex shader's input" : "a fragment shader's output");
  } else {
    QualifierSet refused;
    if (stage != (is_input ? Stage::TessEvaluation : Stage::TessControl)) refused |= Qualifier::Patch;
    if (stage != (is_input ? Stage::Fragment : Stage::Mesh)) refused |= Qualifier::PerPrimitive;
    if (stage != Stage::Fragment) refused |= Qualifier::PerVertex;
    refuse_qualifiers(checker, written, refused,
                      formatted("an {} of {}", is_input ? "input" : "output", shader_noun(stage)));
    if (written.given.has(Qualifier::Patch))
      refuse_qualifiers(checker, written, interpolation_qualifiers, "a 'patch' variable");
  }
}

void check_interface_type(Checker& checker, const Qualifiers& qualifiers, const Type* type, Location location) {
  const Dialect& dialect = checker.dialect;
  const bool is_input = qualifiers.storage == Storage::Input;
  const Type* element = without_arrays(type);
  const auto refuse = [&](std::string_view what) {
    checker.messages.error(location, "an {} of {} cannot be or hold {}", is_input ? "input" : "output",
                           shader_noun(dialect.stage), what);
  };
  if (type->holds.any(Holds::Bool) && qualifiers.decorations == nullptr) {
    refuse("a bool");
  } else if (type->holds.any(Holds::Opaque | Holds::CooperativeMatrix | Holds::LongVector)) {
    refuse("an opaque type, a cooperative matrix or a long vector");
  } else if (type->holds.any(Holds::Reference)) {
    refuse("a buffer reference; pass its address as a 'uvec2'");
  } else if (element->is_basic() && element->base >= Base::BFloat16) {
    refuse("8-bit floats or 'bfloat16_t'");
  } else if (is_input && dialect.stage == Stage::Vertex) {
    if (element->is_struct()) refuse("a struct");
    if (type->is_array()) require_available(dialect, {150, 0}, location, "an array as a vertex input");
    if (element->base == Base::Double)
      require_available(dialect, {410, 0, {Extension::ARB_vertex_attrib_64bit}}, location,
                        "a double as a vertex input");
  } else if (!is_input && dialect.stage == Stage::Fragment) {
    if (element->is_struct() || element->is_matrix()) refuse("a struct or matrix");
    if (type->holds.any(Holds::Bits64)) refuse("64-bit numbers");
    if (dialect.es && type->is_array() && type->element->is_array()) refuse("an array of arrays");
  } else if (dialect.stage == Stage::Fragment && type->holds.any(Holds::Integer | Holds::Double) &&
             !qualifiers.has(Qualifier::Flat | Qualifier::PerVertex | Qualifier::PerPrimitive)) {
    checker.messages.error(location, "an input of type '{}' cannot be interpolated, and must be 'flat'",
                           type_name(checker.names, type));
  }
}

void check_plain_variable_type(Checker& checker, const Variable& variable) {
  const Type* element = without_arrays(variable.type);
  const bool is_private = variable.storage() == Storage::Local || variable.storage() == Storage::Global;
  if (element->is_block()) return;
  if (element->holds.any(Holds::Opaque) && !(is_private && is_stateful_object(element))) {
    checker.messages.error(variable.location, "'{}' is opaque, so only a uniform or a parameter can have that type",
                           type_name(checker.names, element));
  } else if (element->holds.any(Holds::CooperativeMatrix) && !is_private) {
    checker.messages.error(variable.location, "a cooperative matrix cannot be '{}'", storage_name(variable.storage()));
  }
  check_narrow_variable(checker, variable.type, variable.location, "a variable outside a buffer");
}

void add_global(Checker& checker, const WrittenQualifiers& written, Variable& variable) {
  const Storage storage = variable.storage();
  if (storage == Storage::Output) {
    LayoutQualifiers& layout = variable.qualifiers.layout;
    if (!layout.xfb_buffer) layout.xfb_buffer = checker.declared.output_defaults.xfb_buffer;
    if (!layout.stream) layout.stream = checker.declared.output_defaults.stream;
    if (checker.dialect.pragmas.invariant_all) variable.qualifiers.flags |= Qualifier::Invariant;
  }
  checker.globals.push_back(&variable);
  if (variable.type->is_error()) return;
  if (variable.type->is_unsized_array())
    variable.type->length.implicit->holds_descriptors = storage == Storage::Uniform || storage == Storage::Buffer;
  check_array_levels(checker, variable);
  check_type_for_storage(checker, variable);
  check_memory_qualifiers(checker, written, variable);
  check_layout_of_global(checker, written, variable);
  check_against_first_of_storage(checker, variable);
}

void make_specialization_constant(Checker& checker, Variable& variable, Location location) {
  const uint32_t id = *variable.qualifiers.layout.constant_id;
  if (!variable.value->is_constant()) {
    checker.messages.error(variable.value->location,
                           "the default of a specialisation constant must be a plain constant");
  }
  const auto [known, is_new] = checker.declared.constant_ids.emplace(id, &variable);
  if (!is_new) {
    checker.messages.error(location, "constant_id {} is taken", id);
    checker.messages.note(known->second->location, "this has it");
  }
  variable.is_specialization_constant = true;
}

Variable* variable_at_location(const Checker& checker, Storage storage, uint32_t location) {
  const auto found = checker.declared.payloads.find({outgoing_storage(storage), location});
  return found != checker.declared.payloads.end() ? found->second : nullptr;
}

}  // namespace sheen::glsl
