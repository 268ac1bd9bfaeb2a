#include "glsl/check/constructors.h"

#include <algorithm>

#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"
#include "glsl/check/expressions.h"
#include "glsl/check/fold.h"
#include "glsl/check/nodes.h"
#include "glsl/check/precision.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

// The declared type, with each size that it lacks taken from the same level of `given`.
const Type* with_sizes_from(Checker& checker, const Type* declared, const Type* given) {
  if (!declared->is_array() || !given->is_array() || !declared->holds.any(Holds::Unsized)) return declared;
  const Type* element = with_sizes_from(checker, declared->element, given->element);
  const Type* sized = declared->is_unsized_array() ? given : declared;
  return sized->is_unsized_array() ? declared : checker.types.array(element, sized->length);
}

class ConstructorChecker {
 public:
  ConstructorChecker(Checker& checker, Location location, const Type* type, std::span<Expression*> arguments)
      : checker_(checker), location_(location), type_(type), arguments_(arguments) {}

  Expression* check() {
    if (arguments_.empty()) return refuse("it needs an argument");
    if (arguments_.size() > limits::constructor_arguments)
      return refuse(formatted("it has more than the limit of {} arguments", limits::constructor_arguments));
    switch (type_->kind) {
      case TypeKind::Scalar:
      case TypeKind::Vector:
      case TypeKind::LongVector:
      case TypeKind::Matrix: return check_basic();
      case TypeKind::Array: return check_array();
      case TypeKind::Struct: return check_struct();
      case TypeKind::Reference: return check_reference();
      case TypeKind::CooperativeMatrix:
      case TypeKind::CooperativeMatrixNV: return check_cooperative_matrix();
      case TypeKind::SampledTexture: return check_sampled_texture();
      case TypeKind::AccelerationStructure:
        return is_one_address() ? make(ExpressionKind::Construct) : refuse("it takes one 'uint64_t' or 'uvec2'");
      default: return refuse("this type has no constructor");
    }
  }

 private:
  const Type* first() const { return arguments_[0]->type; }
  std::string name(const Type* type) const { return type_name(checker_.names, type); }
  Expression* error() const { return make_error(checker_, location_); }

  Expression* refuse(std::string_view reason) const {
    const bool is_short = arguments_.size() <= 16;
    checker_.messages.error(location_, "cannot construct '{}'{}{}: {}", name(type_), is_short ? " from " : "",
                            is_short ? argument_types(checker_, arguments_) : "", reason);
    return error();
  }

  Expression* make(ExpressionKind kind) const {
    Expression* node = make_expression(checker_, kind, location_, type_, arguments_);
    if (!type_->is_struct()) settle_precision(*node);
    return fold(checker_, node);
  }

  static bool is_address(const Type* type) {
    return type == basic_type(Base::Uint64) || type == basic_type(Base::Uint, 2);
  }
  bool is_one_address() const { return arguments_.size() == 1 && is_address(first()); }

  Expression* convert_address(const Type* address) const {
    if (address->is_vector() && !checker_.dialect.require(location_, {Extension::EXT_buffer_reference_uvec2},
                                                          "converting between a buffer reference and a 'uvec2'"))
      return error();
    return make(ExpressionKind::Convert);
  }

  Expression* check_reference() const {
    if (is_one_address()) return convert_address(first());
    if (arguments_.size() == 1 && first()->is_reference()) return make(ExpressionKind::Convert);
    return refuse("it takes one 'uint64_t', 'uvec2' or buffer reference");
  }

  // Empty if the arguments have the right number of components.
  std::string count_mistake() const {
    uint32_t given = 0;
    for (const Expression* argument : arguments_) {
      if (!argument->type->is_numeric()) return "it takes scalars, vectors and matrices";
      if (type_->length.specialized != nullptr || argument->type->length.specialized != nullptr) {
        const bool is_sure = type_->is_scalar() || first()->is_scalar() || have_same_shape(type_, first());
        return arguments_.size() == 1 && is_sure ? "" : "a specialisation constant gives the number of components";
      }
      if (type_->is_matrix() && argument->type->is_matrix())
        return arguments_.size() == 1 ? "" : "a matrix must be the only argument";
      if (given >= type_->components)
        return formatted("it has {} component{}, so the last argument is left over", type_->components,
                         type_->is_scalar() ? "" : "s");
      given += argument->type->components;
    }
    if (given >= type_->components || (given == 1 && first()->is_scalar())) return {};
    return formatted("it has {} components, and the arguments give only {}", type_->components, given);
  }

  Expression* check_basic() {
    if (arguments_.size() == 1 && first()->is_reference() && is_address(type_)) return convert_address(type_);
    if (const std::string mistake = count_mistake(); !mistake.empty()) return refuse(mistake);
    for (const Expression* argument : arguments_) {
      const Base from = argument->type->base;
      const bool keeps_kind = is_integer(from) == is_integer(type_->base) && type_->base != Base::Bool;
      if (!keeps_kind && is_storage_only(checker_, from) &&
          !require_arithmetic(checker_, argument->type, location_,
                              formatted("converting '{}' to '{}'", name(argument->type), name(type_))))
        return error();
    }
    if (arguments_.size() == 1 && have_same_shape(first(), type_))
      return make(first() == type_ ? ExpressionKind::Unary : ExpressionKind::Convert);
    if (!is_storage_only(checker_, type_->base)) return make(ExpressionKind::Construct);
    // No instruction may build such a vector, but one may convert to it.
    const Base narrow = type_->base;
    type_ = with_base(type_, widened(narrow));
    return convert_components(checker_, make(ExpressionKind::Construct), narrow);
  }

  template <class TypeAt>
  Expression* check_parts(size_t count, std::string_view part, TypeAt type_at) const {
    if (arguments_.size() != count)
      return refuse(formatted("it has {} {}{}, not {}", count, part, count == 1 ? "" : "s", arguments_.size()));
    if (type_->holds.any(Holds::Opaque | Holds::Unsized) || without_arrays(type_)->is_block())
      return refuse("this type has no constructor");
    if (!type_->holds.any(Holds::CooperativeMatrix) &&
        !require_arithmetic(checker_, type_, location_, "constructing an array or struct of an 8- or 16-bit type"))
      return error();
    for (size_t index = 0; index < count; ++index) {
      Expression*& argument = arguments_[index];
      if (Expression* fitting = try_convert(checker_, argument, type_at(index))) {
        argument = fitting;
        continue;
      }
      argument = convert(checker_, argument, type_at(index), argument->location,
                         formatted("for {} {} of '{}'", part, index + 1, name(type_)));
    }
    return std::ranges::any_of(arguments_, &Expression::is_error) ? error() : make(ExpressionKind::Construct);
  }

  Expression* check_array() {
    if (type_->length.specialized != nullptr) return refuse("a specialisation constant gives its size");
    const Type* element = with_sizes_from(checker_, type_->element, first());
    const auto length = type_->is_unsized_array() ? static_cast<uint32_t>(arguments_.size()) : type_->length.value;
    type_ = checker_.types.array(element, length);
    return check_parts(length, "element", [&](size_t) { return element; });
  }

  Expression* check_struct() const {
    const std::span<Member> members = type_->members();
    return check_parts(members.size(), "member", [&](size_t index) { return members[index].type; });
  }

  Expression* check_cooperative_matrix() {
    if (arguments_.size() == 1 && first()->is_scalar()) {
      arguments_[0] = convert_components(checker_, arguments_[0], type_->base);
      return make(ExpressionKind::Construct);
    }
    if (arguments_.size() != 1 || first()->kind != type_->kind)
      return refuse("it takes one scalar or cooperative matrix");
    if (!converts_to_shape(checker_, *first()->matrix, *type_->matrix))
      return refuse("the scope, the size and the use must stay the same");
    return make(first() == type_ ? ExpressionKind::Unary : ExpressionKind::Convert);
  }

  Expression* check_sampled_texture() const {
    const bool is_combined = checker_.compilation.extras.switches.combine_samplers;  // each texture has its own sampler
    const TypeKind texture = is_combined ? TypeKind::SampledTexture : TypeKind::Texture;
    if (arguments_.size() != 2 || first()->kind != texture || arguments_[1]->type->kind != TypeKind::Sampler)
      return refuse("it takes a texture and a sampler");
    ImageShape shape = first()->image;
    shape.shadow = type_->image.shadow;
    if (shape != type_->image || first()->base != type_->base)
      return refuse("the texture needs the same dimensions and component type");
    Expression* node = make(ExpressionKind::Construct);
    if (is_combined) node->operands = node->operands.first(1);
    return node;
  }

  Checker& checker_;
  Location location_;
  const Type* type_;
  std::span<Expression*> arguments_;
};

Expression* check_null_initializer(Checker& checker, Location location, const Type* type) {
  if (!checker.dialect.require(location, {Extension::EXT_null_initializer}, "an empty initialiser"))
    return make_error(checker, location);
  // SPIR-V has no null buffer reference.
  if (type->holds.any(Holds::Opaque | Holds::Unsized | Holds::Reference)) {
    checker.messages.error(location, "an empty initialiser cannot zero '{}'", type_name(checker.names, type));
    return make_error(checker, location);
  }
  if (!type->is_basic()) return make_expression(checker, ExpressionKind::Zero, location, type);
  return make_constant(checker, location, type, std::vector<Component>(type->components));
}

Expression* check_initializer_list(Checker& checker, const syntax::InitializerList& list, const Type* type) {
  const Location location = list.location;
  if (list.elements.empty()) return check_null_initializer(checker, location, type);
  bool failed =
      !checker.dialect.require(location, 420, 0, {Extension::ARB_shading_language_420pack}, "an initialiser in braces");
  const bool has_elements = type->is_array() || type->is_matrix() || type->is_vector() || type->is_long_vector();
  const size_t count = type->is_struct()          ? type->members().size()
                       : type->is_unsized_array() ? list.elements.size()
                       : type->length.value != 0  ? type->length.value
                       : type->is_matrix()        ? type->columns
                                                  : type->rows;
  if (!type->is_error() && !has_elements && !type->is_struct()) {
    checker.messages.error(location, "'{}' cannot be initialised by a list in braces", type_name(checker.names, type));
    type = error_type();
  } else if (!type->is_error() && count != list.elements.size()) {
    checker.messages.error(location, "'{}' takes {} value{} in braces, not {}", type_name(checker.names, type), count,
                           count == 1 ? "" : "s", list.elements.size());
    type = error_type();
  }
  std::vector<Expression*> parts;
  for (const syntax::Expression* element : list.elements) {
    const Type* part = type->is_error() ? type : has_elements ? indexed_type(type) : type->members()[parts.size()].type;
    parts.push_back(check_initializer(checker, *element, part));
    failed |= parts.back()->is_error();
  }
  return failed ? make_error(checker, location) : check_constructor(checker, location, type, parts);
}

}  // namespace

Expression* check_constructor(Checker& checker, Location location, const Type* type, std::span<Expression*> arguments) {
  if (type->is_error()) return make_error(checker, location);
  return ConstructorChecker(checker, location, type, arguments).check();
}

Expression* check_initializer(Checker& checker, const syntax::Expression& syntax, const Type* declared) {
  if (syntax.kind == syntax::ExpressionKind::InitializerList)
    return check_initializer_list(checker, syntax.as<syntax::InitializerList>(), declared);
  Expression* value = check_expression(checker, syntax);
  if (value->type->holds.any(Holds::Unsized)) {
    checker.messages.error(syntax.location, "an array that has no size cannot be an initialiser");
    return make_error(checker, syntax.location);
  }
  return convert(checker, value, with_sizes_from(checker, declared, value->type), syntax.location,
                 "in this initialiser");
}

}  // namespace sheen::glsl
