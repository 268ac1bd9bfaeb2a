#include "glsl/check/extents.h"

#include <algorithm>

#include "glsl/check/builtin_variables.h"
#include "glsl/check/declarations.h"
#include "glsl/check/expressions.h"
#include "glsl/check/nodes.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

const Type* with_new_unsized_levels(TypeTable& types, const Type* type) {
  if (!type->is_array() || !type->holds.any(Holds::Unsized)) return type;
  const Type* element = with_new_unsized_levels(types, type->element);
  return type->is_unsized_array() ? types.unsized_array(element) : types.array(element, type->length);
}

// The name of a constant that is computed from specialisation constants.
bool is_derived_constant(const Expression& expression) {
  return expression.kind == ExpressionKind::Variable && !expression.variable->qualifiers.layout.constant_id;
}

uint32_t vertices_of(Primitive primitive) {
  switch (primitive) {
    case Primitive::Points: return 1;
    case Primitive::Lines: return 2;
    case Primitive::Triangles: return 3;
    case Primitive::LinesAdjacency: return 4;
    case Primitive::TrianglesAdjacency: return 6;
    default: return 0;
  }
}

struct InterfaceLength {
  uint32_t length = 0;  // 0 if the shader has not said yet
  std::string_view source;
};

InterfaceLength length_of_interface(const Checker& checker, const Variable& variable) {
  const ShaderModes& modes = checker.modes;
  const Stage stage = checker.dialect.stage;
  if (stage == Stage::Fragment) return {3, "a triangle's vertex count"};
  if (stage == Stage::Geometry) return {vertices_of(modes.input_primitive), "the input primitive's vertex count"};
  if (variable.storage() == Storage::Input)
    return {static_cast<uint32_t>(std::max(checker.limits["MaxPatchVertices"], 1)), "gl_MaxPatchVertices"};
  if (stage == Stage::TessControl) return {modes.vertices.value_or(0), "'vertices'"};
  if (variable.builtin != 0 && builtin_variable(variable.builtin).built_in == spv::BuiltIn::PrimitiveIndicesNV)
    return {modes.primitives.value_or(0) * vertices_of(modes.output_primitive), "the primitives' vertex count"};
  if (variable.qualifiers.has(Qualifier::PerPrimitive) || holds_primitive_indices(variable))
    return {modes.primitives.value_or(0), "'max_primitives'"};
  return {modes.vertices.value_or(0), "'max_vertices'"};
}

bool try_sizing_interface(Checker& checker, Variable& variable) {
  const auto [length, source] = length_of_interface(checker, variable);
  if (length == 0) return false;
  const uint32_t written = variable.type->length.value;
  if (variable.type->is_unsized_array()) {
    variable.type = fix_size(checker, variable.type, {length}, variable.name, variable.location);
  } else if (checker.dialect.stage == Stage::Fragment ? written > length : written != length) {
    checker.messages.error(variable.location, "'{}' has {} elements, but {} is {}; leave the size out",
                           checker.names[variable.name], written, source, length);
  }
  return true;
}

}  // namespace

void append_form(const Expression& expression, std::vector<uint64_t>& form) {
  // Through length(), expressions share operands and can be exponentially large. A long one equals only itself.
  const size_t longest = form.size() + 1024;
  for (std::vector<const Expression*> pending{&expression}; !pending.empty();) {
    if (form.size() > longest) {
      form.push_back(reinterpret_cast<uintptr_t>(&expression));
      return;
    }
    const Expression& next = *pending.back();
    pending.pop_back();
    form.push_back(static_cast<uint64_t>(next.kind) << 8 | static_cast<uint64_t>(next.operation) |
                   uint64_t{next.operands.size()} << 16);
    form.push_back(reinterpret_cast<uintptr_t>(next.type));
    switch (next.kind) {
      case ExpressionKind::Constant:
        for (const Component component : next.components()) form.push_back(component.bits);
        break;
      case ExpressionKind::Variable: form.push_back(next.variable->number); break;
      case ExpressionKind::Member: form.push_back(next.member); break;
      case ExpressionKind::Swizzle:
        form.insert(form.end(), next.lanes.begin(), next.lanes.begin() + next.type->rows);
        break;
      case ExpressionKind::BuiltinCall: form.push_back(next.builtin); break;
      default: break;
    }
    pending.insert(pending.end(), next.operands.begin(), next.operands.end());
  }
}

std::optional<Extent> check_extent(Checker& checker, const syntax::Expression& written, uint32_t least,
                                   std::string_view what) {
  return to_extent(checker, check_integer_constant(checker, written, what), least, what);
}

std::optional<Extent> to_extent(Checker& checker, Expression* size, uint32_t least, std::string_view what) {
  if (size->is_error()) return std::nullopt;
  const std::optional<int64_t> value = integer_value(*with_default_values(checker, size));
  // A constant that only renames another gives the same size.
  if (is_derived_constant(*size) && size->variable->value->kind == ExpressionKind::Variable)
    size = size->variable->value;
  if (!size->is_constant()) {
    std::vector<uint64_t> form;
    append_form(*size, form);
    const Expression* shared = checker.declared.specialized_extents.emplace(std::move(form), size).first->second;
    // A default that makes no sense is harmless if the pipeline gives another value.
    const bool is_usable = value && *value >= least && *value <= INT32_MAX;
    if (is_usable || size->kind != ExpressionKind::Variable || is_derived_constant(*size))
      return Extent{is_usable ? static_cast<uint32_t>(*value) : 1, shared};
  }
  if (value && *value >= least && *value <= INT32_MAX) return Extent{static_cast<uint32_t>(*value)};
  checker.messages.error(size->location, "{} must be from {} to {}, and this is {}", what, least, INT32_MAX,
                         value.value_or(0));
  return std::nullopt;
}

const Type* with_array_sizes(Checker& checker, const Type* type, syntax::ArraySizes sizes) {
  type = with_new_unsized_levels(checker.types, type);
  if (sizes.empty()) return type;
  if (type->is_void()) {
    checker.messages.error(sizes[0].location, "there are no arrays of 'void'");
    return error_type();
  }
  if (type->depth + sizes.size() > limits::type_depth)
    checker.messages.fatal(sizes[0].location, "arrays and structs nest beyond the limit of {} levels",
                           limits::type_depth);
  if (sizes.size() > 1 || type->is_array())
    require_available(checker.dialect, {430, 310}, sizes.back().location, "an array of arrays");
  for (size_t level = sizes.size(); level-- > 0;) {
    if (sizes[level].size == nullptr) {
      type = checker.types.unsized_array(type);
    } else {
      const std::optional<Extent> length = check_extent(checker, *sizes[level].size, 1, "the size of an array");
      type = length ? checker.types.array(type, *length) : error_type();
    }
  }
  return type;
}

bool has_unsized_inner_level(const Type* type) {
  while (type->is_array()) {
    type = type->element;
    if (type->is_unsized_array()) return true;
  }
  return false;
}

bool may_be_unsized(const Checker& checker, const Variable& variable) {
  const bool is_descriptor = variable.storage() == Storage::Uniform || variable.storage() == Storage::Buffer;
  return !checker.dialect.es || is_arrayed_interface(checker.dialect.stage, variable.qualifiers) ||
         (is_descriptor && checker.dialect.enabled(Extension::EXT_nonuniform_qualifier));
}

const Type* fix_size(Checker& checker, const Type* unsized, Extent length, Name name, Location location) {
  ImplicitSize& size = *unsized->length.implicit;
  if (size.length > length.value) {
    checker.messages.error(location, "'{}' has {} elements, but it has been indexed with {}", checker.names[name],
                           length.value, size.length - 1);
  }
  size.length = length.value;
  size.runtime = false;
  return checker.types.array(unsized->element, length);
}

void note_index(Checker& checker, const Type* array, std::optional<uint32_t> index, Location location) {
  ImplicitSize& size = *array->length.implicit;
  if (index) {
    size.length = std::max(size.length, std::min<uint32_t>(*index, INT32_MAX - 1) + 1);
  } else if (size.holds_descriptors) {
    checker.dialect.require(location, {Extension::EXT_nonuniform_qualifier}, "a variable index into an unsized array");
    size.runtime = true;
  } else if (!size.runtime) {
    checker.messages.error(location, "this array needs a size before a variable can index it");
  }
}

bool is_arrayed_interface(Stage stage, const Qualifiers& qualifiers) {
  if (qualifiers.has(Qualifier::Patch)) return false;
  if (qualifiers.storage == Storage::Output) return stage == Stage::TessControl || stage == Stage::Mesh;
  return qualifiers.storage == Storage::Input &&
         (includes(in_stage::tessellation | in_stage::geometry, stage) || qualifiers.has(Qualifier::PerVertex));
}

void add_arrayed_interface(Checker& checker, Variable& variable) {
  if (!try_sizing_interface(checker, variable)) checker.declared.arrayed_interfaces.push_back(&variable);
}

void size_arrayed_interfaces(Checker& checker) {
  std::erase_if(checker.declared.arrayed_interfaces,
                [&](Variable* variable) { return try_sizing_interface(checker, *variable); });
}

}  // namespace sheen::glsl
