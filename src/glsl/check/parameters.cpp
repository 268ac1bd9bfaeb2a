#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/layout_rules.h"
#include "glsl/check/resolve_type.h"

namespace sheen::glsl {
namespace {

constexpr QualifierSet qualifiers_of_interfaces =
    interpolation_qualifiers | auxiliary_qualifiers | Qualifier::PerPrimitive | Qualifier::Invariant;

Storage direction_of_parameter(Checker& checker, const WrittenQualifiers& written) {
  if (written.storage_keyword == nullptr) return Storage::ParameterIn;
  if (written.storage_keyword->kind > syntax::QualifierKind::InOut) {
    refuse_storage(checker, written, "a parameter");
    return Storage::ParameterIn;
  }
  if (written.given.storage == Storage::Input) return Storage::ParameterIn;
  refuse_qualifiers(checker, written, Qualifier::Const, "a parameter that is written");
  return written.given.storage == Storage::Output ? Storage::ParameterOut : Storage::ParameterInOut;
}

const Type* check_sized(Checker& checker, const Type* type, Location location, std::string_view what) {
  if (!type->holds.any(Holds::Unsized)) return type;
  checker.messages.error(location, "an array needs a size to be {}", what);
  return error_type();
}

}  // namespace

Variable* check_parameter(Checker& checker, const syntax::Parameter& parameter) {
  const syntax::Declarator& declarator = parameter.declarator;
  const Location location = declarator.name ? declarator.location : parameter.type.location;
  WrittenQualifiers written = read_qualifiers(checker, parameter.qualifiers);
  Qualifiers qualifiers = written.given;
  const Type* type = with_array_sizes(checker, resolve_type(checker, parameter.type), declarator.array_sizes);
  qualifiers.storage = direction_of_parameter(checker, written);
  qualifiers.precision = check_precision(checker, written.given.precision, type, parameter.type.location);
  type = with_format(checker, check_sized(checker, type, location, "a parameter"), qualifiers.layout.format);
  const Type* element = without_arrays(type);
  if (element->kind == TypeKind::Image) written.given.layout.format = {};
  refuse_layout(checker, written, "a parameter");
  refuse_qualifiers(checker, written, qualifiers_of_interfaces, "a parameter");
  if (type->is_void()) {
    checker.messages.error(location, "a parameter cannot be 'void'");
    type = error_type();
  } else if (qualifiers.storage != Storage::ParameterIn && element->is_opaque() &&
             element->kind < TypeKind::AccelerationStructure) {
    checker.messages.error(location, "'{}' is opaque, so it cannot be an 'out' or 'inout' parameter",
                           type_name(checker.names, element));
  }
  check_narrow_variable(checker, type, location, "a parameter");
  Variable* variable = make_variable(checker, declarator.name, location, type, qualifiers);
  if (element->kind == TypeKind::Image) check_image_format(checker, *variable);
  return variable;
}

QualifiedType check_return_type(Checker& checker, const syntax::Function& function) {
  constexpr std::string_view place = "the result of a function";
  const Location location = function.return_type.location;
  const WrittenQualifiers written = read_qualifiers(checker, function.qualifiers);
  refuse_storage(checker, written, place);
  refuse_layout(checker, written, place);
  refuse_qualifiers(checker, written, Qualifier::Const | Qualifier::Invariant, place);
  QualifiedType result{check_sized(checker, resolve_type(checker, function.return_type), location, place),
                       written.given};
  if (const Type* element = without_arrays(result.type); element->holds.any(Holds::Opaque) &&
                                                         element->kind != TypeKind::AccelerationStructure &&
                                                         !checker.dialect.enabled(Extension::EXT_spirv_intrinsics))
    checker.messages.error(location, "'{}' is opaque, so a function cannot return it",
                           type_name(checker.names, element));
  result.qualifiers.storage = Storage::Local;
  result.qualifiers.precision = check_precision(checker, written.given.precision, result.type, location);
  return result;
}

}  // namespace sheen::glsl
