#include "glsl/check/parameterized_types.h"

#include <algorithm>

#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/expressions.h"
#include "glsl/check/extents.h"
#include "glsl/check/spirv_qualifiers.h"
#include "glsl/limits.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// GLSL's own type for the number that a spirv_type spells.
Base check_spirv_component(Checker& checker, const syntax::SpirvArguments& written, Location location) {
  const Type* type = check_spirv_type(checker, written, location);
  if (type->is_error()) return Base::None;
  for (auto index = static_cast<uint32_t>(Base::Int8); index <= static_cast<uint32_t>(Base::Double); ++index) {
    const auto base = static_cast<Base>(index);
    const uint32_t words[] = {bit_width(base), is_signed_integer(base) ? 1U : 0U};
    if (type->spirv->op == (is_floating(base) ? Op::TypeFloat : Op::TypeInt) &&
        std::ranges::equal(type->spirv->operands, std::span(words, is_floating(base) ? 1 : 2), {}, &SpirvOperand::word))
      return base;
  }
  checker.messages.error(location, "a 'spirv_type' in a matrix must be an integer, or a float of 16, 32 or 64 bits");
  return Base::None;
}

Base check_matrix_component(Checker& checker, const syntax::TypeSpecifier& matrix, const Type* family) {
  if (matrix.spirv_component != nullptr)
    return check_spirv_component(checker, *matrix.spirv_component, matrix.location);
  const syntax::Expression& written = *matrix.parameters[0];
  if (family->kind == TypeKind::CooperativeMatrixNV) {
    const std::optional<int64_t> width = check_known_integer(checker, written, "the width of a component");
    if (!width) return Base::None;
    for (const Base base : {Base::Float16, Base::Float, Base::Double, Base::Int8, Base::Int16, Base::Int, Base::Uint8,
                            Base::Uint16, Base::Uint}) {
      if (bit_width(base) == *width && is_floating(base) == is_floating(family->base) &&
          is_signed_integer(base) == is_signed_integer(family->base))
        return base;
    }
    checker.messages.error(written.location, "this kind of matrix has no components of {} bits", *width);
    return Base::None;
  }
  if (written.kind == syntax::ExpressionKind::Identifier) {
    const Type* type =
        resolve_type(checker, {.location = written.location, .name = written.as<syntax::Identifier>().name});
    if (type->is_error() || (type->is_scalar() && type->base != Base::Bool)) return type->base;
  }
  checker.messages.error(written.location, "the first parameter of 'coopmat' must be a numeric scalar type");
  return Base::None;
}

}  // namespace

const Type* resolve_cooperative_matrix(Checker& checker, const syntax::TypeSpecifier& specifier, const Type* family) {
  const size_t count = family->kind == TypeKind::CooperativeMatrix ? 5 : 4;
  if (specifier.parameters.size() != count) {
    checker.messages.error(specifier.location, "'{}' takes {} parameters: <component, scope, rows, columns{}>",
                           checker.names[specifier.name], count, count == 5 ? ", use" : "");
    return error_type();
  }
  const size_t earlier_errors = checker.messages.error_count();
  const auto extent = [&](size_t index, uint32_t least, std::string_view what) {
    return check_extent(checker, *specifier.parameters[index], least, what);
  };
  const Base component = check_matrix_component(checker, specifier, family);
  const std::optional<Extent> scope = extent(1, 0, "the scope of a matrix");
  const std::optional<Extent> rows = extent(2, 1, "the number of rows");
  const std::optional<Extent> columns = extent(3, 1, "the number of columns");
  const std::optional<Extent> use = count == 5 ? extent(4, 0, "the use of a matrix") : Extent{};
  if (use && use->value > 2) {
    checker.messages.error(specifier.parameters[4]->location,
                           "the use of a matrix must be gl_MatrixUseA, gl_MatrixUseB or gl_MatrixUseAccumulator");
  }
  if (scope && scope->specialized == nullptr && scope->value != static_cast<uint32_t>(spv::Scope::Subgroup) &&
      scope->value != static_cast<uint32_t>(spv::Scope::Workgroup)) {
    checker.messages.error(specifier.parameters[1]->location,
                           "the scope of a matrix must be gl_ScopeSubgroup or gl_ScopeWorkgroup");
  }
  if (component == Base::None || !scope || !rows || !columns || !use ||
      checker.messages.error_count() != earlier_errors)
    return error_type();
  checker.modes.vulkan_memory_model = checker.modes.storage_buffer_class = true;
  return checker.types.cooperative_matrix(family->kind, component, {*scope, *rows, *columns, *use});
}

const Type* resolve_long_vector(Checker& checker, const syntax::TypeSpecifier& specifier) {
  const syntax::Expressions parameters = specifier.parameters;
  const Type* component = void_type();
  if (parameters.size() == 2 && parameters[0]->kind == syntax::ExpressionKind::Identifier)
    component = resolve_type(
        checker, {.location = parameters[0]->location, .name = parameters[0]->as<syntax::Identifier>().name});
  if (!component->is_scalar()) {
    if (!component->is_error()) checker.messages.error(specifier.location, "'vector' takes <a scalar type, a length>");
    return error_type();
  }
  const std::optional<Extent> length = check_extent(checker, *parameters[1], 0, "the length of a vector");
  if (!length) return error_type();
  if ((length->value == 0 && length->specialized == nullptr) || length->value > limits::vector_components) {
    checker.messages.error(parameters[1]->location, "the length of a vector must be from 1 to {}",
                           limits::vector_components);
    return error_type();
  }
  return checker.types.long_vector(component->base, *length);
}

const Type* resolve_tensor_type(Checker& checker, const syntax::TypeSpecifier& specifier, TypeKind kind) {
  SmallVector<Expression*> parameters;
  for (const syntax::Expression* written : specifier.parameters)
    parameters.push_back(check_expression(checker, *written));
  if (std::ranges::any_of(parameters, &Expression::is_error)) return error_type();
  return tensor_type(checker, specifier.location, kind, parameters);
}

const Type* tensor_type(Checker& checker, Location location, TypeKind kind, std::span<Expression* const> parameters) {
  constexpr uint32_t most_dimensions = 5;
  const bool is_view = kind == TypeKind::TensorView;
  SmallVector<Extent> all;
  for (Expression* parameter : parameters) {
    const bool may_wait = !is_view || all.size() != 1;  // for specialisation
    if (!parameter->type->is_scalar() || is_floating(parameter->type->base) ||
        !(may_wait ? parameter->is_constant_expression() : parameter->is_constant())) {
      checker.messages.error(parameter->location, "this parameter of a tensor must be a constant integer");
      return error_type();
    }
    const std::optional<Extent> extent =
        to_extent(checker, convert_components(checker, parameter, Base::Uint), 0, "a parameter of a tensor");
    if (!extent) return error_type();
    all.push_back(*extent);
  }
  const uint32_t dimensions = all.empty() ? 0 : all[0].value;
  if (dimensions == 0 || dimensions > most_dimensions || all.size() > (is_view ? 2 + most_dimensions : 2)) {
    checker.messages.error(location, "a tensor's {} takes from 1 to {} dimensions, then {}",
                           is_view ? "view" : "layout", most_dimensions,
                           is_view ? "a bool and their permutation" : "a clamp mode");
    return error_type();
  }
  const size_t count = is_view ? size_t{2} + dimensions : 2;
  all.resize(std::clamp<size_t>(all.size(), 2, count));
  while (all.size() < count) all.push_back({static_cast<uint32_t>(all.size() - 2)});
  constexpr Extent identity[most_dimensions] = {{0}, {1}, {2}, {3}, {4}};
  if (is_view ? !std::ranges::is_permutation(std::span(all).subspan(2), std::span(identity, dimensions), {},
                                             &Extent::value, &Extent::value)
              : all[1].value > static_cast<uint32_t>(spv::TensorClampMode::RepeatMirrored)) {
    checker.messages.error(location, "these parameters are not {}",
                           is_view ? "a permutation of the dimensions" : "a clamp mode");
    return error_type();
  }
  return checker.types.tensor(kind, all);
}

}  // namespace sheen::glsl
