#include "glsl/builtins/matching.h"

#include <cctype>

#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"

namespace sheen::glsl {
namespace {

constexpr size_t most_candidates_listed = 5;
constexpr size_t much_further = 20;  // see distance_from_call()

// The kind and the sizes, whatever the components are.
bool has_shape_of(const BuiltinParameter& parameter, const Type* type) {
  if (parameter.length != 0) {
    if (!type->is_array() || type->length.value != parameter.length) return false;
    type = type->element;
  }
  if (type->kind != parameter.kind) return false;
  if (parameter.is_long_vector()) return true;
  if (parameter.is_numeric()) return type->rows == parameter.rows && type->columns == parameter.columns;
  ImageShape shape = type->image;
  shape.format = spv::ImageFormat::Unknown;
  return parameter.base == Base::None || shape == parameter.image;
}

size_t count_misfits(const Checker& checker, const Overload& overload, Arguments arguments) {
  size_t count = 0;
  for (size_t index = 0; index < arguments.size(); ++index)
    count += fits(checker, overload.parameter(index), *arguments[index]) ? 0 : 1;
  return count;
}

// Lower for an overload that is likelier to be the one that was meant.
size_t distance_from_call(const Checker& checker, const Overload& overload, Arguments arguments) {
  size_t distance = overload.takes(arguments.size()) ? 0 : 12;
  for (size_t index = 0; index < overload.parameter_count; ++index) {
    const BuiltinParameter& parameter = overload.parameter(index);
    if (index >= arguments.size()) {
      distance += 1;
    } else if (!fits_exactly(parameter, *arguments[index])) {
      const Type* given = arguments[index]->type;
      if (!fits(checker, parameter, *arguments[index])) distance += given->is_opaque() ? 40 : 4;
      if (parameter.is_long_vector() != given->is_long_vector()) distance += 20;
      if (parameter.base != given->base) distance += bit_width(parameter.base) == 32 ? 2 : 8;
    }
  }
  return distance;
}

std::string why_it_fails(Checker& checker, const Overload& overload, Arguments arguments) {
  if (!overload.takes(arguments.size()))
    return formatted("it takes {} argument{}", overload.parameter_count, overload.parameter_count == 1 ? "" : "s");
  size_t index = 0;
  while (fits(checker, overload.parameter(index), *arguments[index])) ++index;
  return formatted("argument {} is '{}', not '{}'", index + 1, type_name(checker.names, arguments[index]->type),
                   spelled_type(checker, overload.parameter(index)));
}

void report_absence(Checker& checker, Location location, const Overload& overload) {
  const Dialect& dialect = checker.dialect;
  const Section& section = overload.section();
  const uint32_t version = dialect.es ? section.from.es : section.from.desktop;
  if (!includes(section.stages, dialect.stage)) {
    checker.messages.error(location, "'{}' cannot be called in {}", overload.name(), shader_noun(dialect.stage));
  } else if (version == 0) {
    checker.messages.error(location, "'{}' is not part of GLSL ES", overload.name());
  } else {
    checker.messages.error(location, "'{}' needs #version {}{}", overload.name(), version, dialect.es ? " es" : "");
  }
}

}  // namespace

bool fits_exactly(const BuiltinParameter& parameter, const Expression& argument) {
  const bool is_function = argument.kind == ExpressionKind::FunctionName;
  if (is_function || parameter.role == Role::Callback) return is_function && parameter.role == Role::Callback;
  if (parameter.kind == TypeKind::Error) return !argument.type->is_void();
  if (!has_shape_of(parameter, argument.type)) return false;
  return parameter.base == Base::None || parameter.base == without_arrays(argument.type)->base;
}

bool fits(const Checker& checker, const BuiltinParameter& parameter, const Expression& argument) {
  if (fits_exactly(parameter, argument)) return true;
  if (!parameter.converts()) return false;
  if (!has_shape_of(parameter, argument.type)) return false;
  return parameter.is_written() ? converts_implicitly(checker, parameter.base, argument.type->base)
                                : converts_implicitly(checker, argument.type->base, parameter.base);
}

bool exists_in(const Dialect& dialect, const Overload& overload) {
  const Section& section = overload.section();
  return includes(section.stages, dialect.stage) && dialect.at_least(section.from.desktop, section.from.es);
}

const Type* numeric_type(Checker& checker, const BuiltinParameter& parameter) {
  const Type* type = basic_type(parameter.base, parameter.rows, parameter.columns);
  return parameter.length == 0 ? type : checker.types.array(type, parameter.length);
}

std::string spelled_type(Checker& checker, const BuiltinParameter& parameter) {
  if (parameter.is_numeric()) return type_name(checker.names, numeric_type(checker, parameter));
  switch (parameter.kind) {
    case TypeKind::Error: return "any type";
    case TypeKind::Void: return parameter.role == Role::Callback ? "function" : "void";
    case TypeKind::LongVector: return formatted("vector<{}, N>", type_name(checker.names, basic_type(parameter.base)));
    case TypeKind::Array: return "array";
    case TypeKind::String: return "string";
    case TypeKind::CooperativeMatrix: return "coopmat";
    case TypeKind::CooperativeMatrixNV: return "fcoopmatNV";
    case TypeKind::TensorLayout: return "tensorLayoutNV";
    case TypeKind::TensorView: return "tensorViewNV";
    default: return type_name(checker.names, checker.types.opaque(parameter.kind, parameter.base, parameter.image));
  }
}

std::string spelled_signature(Checker& checker, const Overload& overload) {
  std::string parameters;
  for (size_t index = 0; index < overload.parameter_count; ++index) {
    const BuiltinParameter& parameter = overload.parameter(index);
    std::string name(parameter.role == Role::Rest ? "..." : builtin_text(parameter.name));
    if (name.size() > 1) name[0] = static_cast<char>(std::tolower(name[0]));
    if (index > 0) parameters += ", ";
    if (parameter.is_written()) parameters += parameter.passing == Passing::Out ? "out " : "inout ";
    parameters += formatted("{} {}", spelled_type(checker, parameter), name);
  }
  return formatted("{} {}({})", spelled_type(checker, overload.result()), overload.name(), parameters);
}

void report_no_overload(Checker& checker, Location location, std::span<const Overload> overloads, Arguments arguments) {
  std::vector<std::pair<size_t, const Overload*>> candidates;
  for (const Overload& overload : overloads) {
    if (exists_in(checker.dialect, overload)) {
      candidates.emplace_back(distance_from_call(checker, overload, arguments), &overload);
    } else if (overload.takes(arguments.size()) && count_misfits(checker, overload, arguments) == 0) {
      return report_absence(checker, location, overload);
    }
  }
  if (candidates.empty()) return report_absence(checker, location, overloads[0]);

  checker.messages.error(location, "no overload of '{}' takes {}", overloads[0].name(),
                         argument_types(checker, arguments));
  std::ranges::sort(candidates);
  size_t listed = std::min(candidates.size(), most_candidates_listed);
  while (candidates[listed - 1].first > candidates[0].first + much_further) --listed;
  for (const auto& [distance, overload] : std::span(candidates).first(listed)) {
    checker.messages.note(Location{}, "{}: {}", spelled_signature(checker, *overload),
                          why_it_fails(checker, *overload, arguments));
  }
  if (listed < candidates.size())
    checker.messages.note(Location{}, "{} other overloads are less close", candidates.size() - listed);
  if (!arguments.empty() && arguments[0]->type->kind == TypeKind::Texture) {
    const Type* combined =
        checker.types.opaque(TypeKind::SampledTexture, arguments[0]->type->base, arguments[0]->type->image);
    checker.messages.note(Location{}, "to sample a texture, give it a sampler: {}(t, s)",
                          type_name(checker.names, combined));
  }
}

}  // namespace sheen::glsl
