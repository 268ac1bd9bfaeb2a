#include "glsl/check/selectors.h"

#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/fold.h"
#include "glsl/check/nodes.h"
#include "glsl/check/references.h"

namespace sheen::glsl {
namespace {

// In sets of four.
constexpr std::string_view swizzle_letters = "xyzwrgbastpq";

// Empty if it is a swizzle of this type.
std::string swizzle_mistake(const Checker& checker, const Type* type, std::string_view letters) {
  if (letters.find_first_not_of(swizzle_letters) != std::string_view::npos)
    return formatted("'{}' has no member '{}'", type_name(checker.names, type), letters);
  if (letters.size() > 4) return formatted("the swizzle '{}' has more than 4 components", letters);
  for (const char letter : letters) {
    const size_t position = swizzle_letters.find(letter);
    if (position / 4 != swizzle_letters.find(letters[0]) / 4)
      return formatted("the swizzle '{}' mixes letters from two of the sets xyzw, rgba and stpq", letters);
    if (position % 4 >= type->rows)
      return formatted("'{}' has no component '{}'", type_name(checker.names, type), letter);
  }
  return {};
}

Expression* check_swizzle(Checker& checker, Location location, Expression* base, std::string_view letters) {
  const Type* type = base->type;
  if (const std::string mistake = swizzle_mistake(checker, type, letters); !mistake.empty()) {
    checker.messages.error(location, "{}", mistake);
    return make_error(checker, location);
  }
  if (type->is_scalar() &&
      !checker.dialect.require(location, 420, 0, {Extension::ARB_shading_language_420pack}, "a swizzle of a scalar"))
    return make_error(checker, location);
  if (letters.size() > 1 && !require_arithmetic(checker, type, location, "a swizzle of an 8- or 16-bit vector"))
    return make_error(checker, location);
  Expression* node = make_expression(checker, ExpressionKind::Swizzle, location,
                                     basic_type(type->base, static_cast<uint32_t>(letters.size())), {base});
  node->lanes = {};
  for (size_t index = 0; index < letters.size(); ++index)
    node->lanes[index] = static_cast<uint8_t>(swizzle_letters.find(letters[index]) % 4);
  node->precision = base->precision;
  return fold(checker, node);
}

// SPIR-V's indices are signed, so a narrow unsigned one has to be widened.
Expression* check_index_type(Checker& checker, Expression* index) {
  const Type* type = index->type;
  if (type->is_scalar() && is_integer(type->base)) {
    if (type->base == Base::Uint && checker.dialect.pragmas.promote_uint32_indices)
      return convert_components(checker, index, Base::Uint64);
    if (bit_width(type->base) == 32) return index;
    if (Expression* wide = try_convert(checker, index, basic_type(widened(type->base)))) return wide;
    if (bit_width(type->base) == 64 && checker.dialect.enabled(Extension::EXT_shader_64bit_indexing)) return index;
  }
  checker.messages.error(index->location, "an index must be an 'int' or a 'uint', and this has type '{}'",
                         type_name(checker.names, type));
  return make_error(checker, index->location);
}

bool check_constant_index(Checker& checker, Location location, const Type* type, int64_t index) {
  const bool is_open = type->is_unsized_array() || type->length.specialized != nullptr || type->is_cooperative_matrix();
  const uint32_t count = type->length.value != 0 ? type->length.value : type->is_matrix() ? type->columns : type->rows;
  if (index >= INT32_MAX && type->is_unsized_array() && checker.dialect.enabled(Extension::EXT_shader_64bit_indexing)) {
    note_index(checker, type, std::nullopt, location);
    return true;
  }
  if (index < 0 || index >= (is_open ? INT32_MAX : int64_t{count})) {
    checker.messages.error(location, "the index {} is out of range for '{}'", index, type_name(checker.names, type));
    return false;
  }
  if (type->is_unsized_array()) note_index(checker, type, static_cast<uint32_t>(index), location);
  return true;
}

// Early versions index some arrays only with constants.
bool check_variable_index(Checker& checker, Location location, const Expression& base) {
  using enum Extension;
  const Type* type = base.type;
  if (type->is_unsized_array()) note_index(checker, type, std::nullopt, location);
  if (!type->is_array())
    return type->is_cooperative_matrix() ||
           require_arithmetic(checker, type, location, "a variable index into an 8- or 16-bit vector");
  const Type* element = without_arrays(type);
  const Storage storage = storage_of(base);
  const Dialect& dialect = checker.dialect;
  if (element->is_opaque() && element->kind < TypeKind::AtomicCounter) {
    return dialect.require(location, 400, 320, {dialect.es ? EXT_gpu_shader5 : ARB_gpu_shader5, OES_gpu_shader5},
                           "a variable index into an array of samplers or images");
  }
  if (!dialect.es) return true;
  if (element->is_block() && storage == Storage::Uniform) {
    return dialect.require(location, 140, 320, {EXT_gpu_shader5, OES_gpu_shader5},
                           "a variable index into an array of uniform blocks");
  }
  const bool is_buffer_array = element->is_block() && storage == Storage::Buffer;
  const Variable* variable = root_variable(base);
  const bool is_color_array = dialect.stage == Stage::Fragment && storage == Storage::Output && variable->builtin == 0;
  if (!is_buffer_array && !is_color_array) return true;
  checker.messages.error(location, "GLSL ES allows only a constant index into an array of {}",
                         is_buffer_array ? "buffer blocks" : "fragment outputs");
  return false;
}

Expression* length_of_extent(Checker& checker, Location location, const Extent& extent) {
  if (extent.specialized == nullptr) return make_int_constant(checker, location, static_cast<int32_t>(extent.value));
  Expression* length = checker.make(*extent.specialized);
  length->location = location;
  return convert_components(checker, length, Base::Int);
}

bool ends_a_buffer(const Expression& array) {
  return array.kind == ExpressionKind::Member && storage_of(array) == Storage::Buffer &&
         array.member + 1 == array.operand(0).type->members().size() && !array.operand(0).type->is_struct();
}

}  // namespace

Expression* select_member(Checker& checker, Location location, Expression* base, uint32_t member) {
  if (base->is_error()) return base;
  const Member& declared = base->type->members()[member];
  if (declared.type->is_error()) return make_error(checker, location);
  if (base->type->is_block()) check_member_use(checker, declared, location);
  Expression* node = make_expression(checker, ExpressionKind::Member, location, declared.type, {base});
  node->member = member;
  node->precision = declared.qualifiers.precision;
  node->is_nonuniform = node->is_nonuniform || declared.qualifiers.has(Qualifier::NonUniform);
  return fold(checker, node);
}

Expression* check_field(Checker& checker, Location location, Expression* base, Name name) {
  if (base->is_error()) return base;
  const Type* type = base->type;
  const std::string_view spelling = checker.names[name];
  if (type->is_scalar_or_vector()) return check_swizzle(checker, location, base, spelling);
  NearestSpelling nearest(spelling);
  if (type->has_members() || type->is_reference()) {
    if (const int member = find_member(type, name); member >= 0)
      return select_member(checker, location, base, static_cast<uint32_t>(member));
    if (was_skipped(checker, name)) return make_error(checker, location);
    for (const Member& member : type->members()) nearest.consider(checker.names[member.name]);
  }
  checker.messages.error(location, "'{}' has no member '{}'", type_name(checker.names, type), spelling);
  checker.messages.did_you_mean(type->is_array() && spelling == "length" ? "length()" : nearest.best());
  return make_error(checker, location);
}

Expression* check_index(Checker& checker, Location location, Expression* base, Expression* index) {
  if (base->is_error() || index->is_error()) return make_error(checker, location);
  if (base->type->is_reference()) {
    if (Expression* moved = check_reference_arithmetic(checker, location, Operation::Add, base, index)) return moved;
  }
  index = check_index_type(checker, index);
  if (index->is_error()) return index;
  const Type* element = indexed_type(base->type);
  if (element == nullptr) {
    checker.messages.error(location, "cannot index '{}': it is not an array, a matrix or a vector",
                           type_name(checker.names, base->type));
    return make_error(checker, location);
  }
  const std::optional<int64_t> constant = integer_value(*index);
  if (constant) {
    if (!check_constant_index(checker, location, base->type, *constant)) return make_error(checker, location);
  } else if (!check_variable_index(checker, location, *base)) {
    return make_error(checker, location);
  }
  Expression* node = make_expression(checker, ExpressionKind::Index, location, element, {base, index});
  node->precision = base->precision;
  return fold(checker, node);
}

Expression* check_length(Checker& checker, Location location, Expression* base, Base result) {
  if (base->is_error()) return base;
  const Type* type = base->type;
  if (type->is_vector() || type->is_matrix()) {
    if (!checker.dialect.require(location, 420, 0, {Extension::ARB_shading_language_420pack},
                                 "the length of a vector or matrix"))
      return make_error(checker, location);
    return make_int_constant(checker, location, type->is_matrix() ? type->columns : type->rows);
  }
  if (type->is_long_vector() || (type->is_array() && !type->is_unsized_array()))
    return length_of_extent(checker, location, type->length);
  if (type->is_array() && ends_a_buffer(*base)) {
    if (root_variable(*base) == nullptr) {
      checker.messages.error(location, "an array behind a buffer reference has no length: only its address is known");
      return make_error(checker, location);
    }
    note_index(checker, type, std::nullopt, location);
    return make_expression(checker, ExpressionKind::Length, location, basic_type(result), {base});
  }
  if (type->is_cooperative_matrix()) {
    // Only the device knows it, so 1 stands in wherever a default is needed.
    Expression* length = make_expression(checker, ExpressionKind::Length, location, int_type(), {base});
    length->known = Known::AtSpecialization;
    length->with_defaults = make_int_constant(checker, location, 1);
    return length;
  }
  if (!type->is_array()) {
    checker.messages.error(location, "'{}' has no length", type_name(checker.names, type));
  } else {
    checker.messages.error(location, "this array has no length yet: declare it with a size first");
  }
  return make_error(checker, location);
}

}  // namespace sheen::glsl
