#include "glsl/check/unit.h"

#include "glsl/check/block_layout.h"
#include "glsl/check/blocks.h"
#include "glsl/check/builtin_variables.h"
#include "glsl/check/declarations.h"
#include "glsl/check/functions.h"
#include "glsl/check/locations.h"
#include "glsl/check/shader_layout.h"
#include "glsl/check/transform_feedback.h"

namespace sheen::glsl {
namespace {

void check_distance_count(Checker& checker, uint16_t builtin, const Type* type, Location location) {
  if (builtin == 0 || !type->is_array()) return;
  const BuiltinVariable& row = builtin_variable(builtin);
  if (row.built_in != spv::BuiltIn::ClipDistance && row.built_in != spv::BuiltIn::CullDistance) return;
  const std::string_view limit = row.built_in == spv::BuiltIn::ClipDistance ? "MaxClipDistances" : "MaxCullDistances";
  const uint32_t length = current_length(type);
  if (length > 1 && static_cast<int64_t>(length) > checker.limits[limit])
    checker.messages.error(location, "'{}' has {} elements, and the limit {} is {}", row.name, length, limit,
                           checker.limits[limit]);
}

void check_primitive_indices(Checker& checker, const Variable& indices) {
  if (has_older_meshes(checker.dialect)) return;  // one flat array serves every primitive
  constexpr Primitive by_corners[] = {Primitive::Points, Primitive::Lines, Primitive::Triangles};
  const Primitive primitive = checker.modes.output_primitive;
  if (primitive != Primitive::None && primitive != by_corners[indices.type->element->rows - 1])
    checker.messages.error(indices.location, "'{}' does not suit the output primitive", checker.names[indices.name]);
}

void check_fragment_output(Checker& checker, const Variable& output) {
  const Variable* legacy = checker.declared.legacy_output;
  const LayoutValue location = output.qualifiers.layout.location;
  if (legacy != nullptr && legacy != &output && output.is_used) {
    checker.messages.error(output.location, "a shader that uses '{}' can have no other colour output",
                           checker.names[legacy->name]);
  } else if (location && int64_t{*location} + (output.type->is_array() ? current_length(output.type) : 1) >
                             checker.limits["MaxDrawBuffers"]) {
    checker.messages.error(output.location, "this output's location is beyond gl_MaxDrawBuffers");
  }
  for (const Variable* tile : checker.declared.tile_images) {
    const Base read = without_arrays(tile->type)->base, written = without_arrays(output.type)->base;
    if (location && tile->qualifiers.layout.location == location &&
        (is_floating(read) != is_floating(written) || is_signed_integer(read) != is_signed_integer(written)))
      checker.messages.error(output.location,
                             "this output and the attachment '{}' share a location, but not their kind of number",
                             checker.names[tile->name]);
  }
}

void check_globals_at_end(Checker& checker) {
  for (const Variable* variable : checker.globals) {
    check_distance_count(checker, variable->builtin, variable->type, variable->location);
    if (checker.dialect.stage == Stage::Fragment && variable->storage() == Storage::Output && variable->builtin == 0)
      check_fragment_output(checker, *variable);
    if (holds_primitive_indices(*variable)) check_primitive_indices(checker, *variable);
    if (const Type* block = without_arrays(variable->type); block->is_block()) {
      for (const Member& member : block->members())
        check_distance_count(checker, member.builtin, member.type, member.location);
    }
  }
}

}  // namespace

void check_translation_unit(Checker& checker) {
  for (const syntax::Declaration* declaration : checker.unit.declarations) {
    if (declaration->kind == syntax::DeclarationKind::Function) {
      check_function(checker, declaration->as<syntax::Function>());
    } else {
      declare(checker, *declaration);
    }
  }
  finish_functions(checker);
  for (const Type* block : checker.declared.laid_out_blocks) check_block_offsets(checker, block);
  check_globals_at_end(checker);
  assign_locations(checker);
  finish_transform_feedback(checker);
  finish_shader_layout(checker);
}

}  // namespace sheen::glsl
