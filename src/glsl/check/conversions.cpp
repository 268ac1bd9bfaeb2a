#include "glsl/check/conversions.h"

#include "glsl/check/checker.h"
#include "glsl/check/fold.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

// GL_EXT_shader_explicit_arithmetic_types: toward more bits, from signed to unsigned, and from integers to floats.
bool converts_among_explicit_types(Base from, Base to) {
  if (is_floating(from)) return is_floating(to) && bit_width(from) < bit_width(to);
  if (is_floating(to)) return bit_width(from) <= bit_width(to);
  return bit_width(from) < bit_width(to) || (bit_width(from) == bit_width(to) && is_signed_integer(from));
}

bool converts_on_desktop(const Dialect& dialect, Base from, Base to) {
  using enum Base;
  if (from == Float16) return (to == Float || to == Double) && dialect.enabled(Extension::AMD_gpu_shader_half_float);
  if (from == Int16 || from == Uint16)
    return dialect.enabled(Extension::AMD_gpu_shader_int16) && converts_among_explicit_types(from, to) &&
           (from == Int16 || to != Int);
  if (bit_width(from) < 32) return false;
  // Built-in functions have overloads of these types, which must not compete where the types are unknown.
  if (to == Double && dialect.version < 400 &&
      !dialect.any_enabled({Extension::ARB_gpu_shader_fp64, Extension::ARB_vertex_attrib_64bit}))
    return false;
  if ((to == Int64 || to == Uint64) && dialect.version < 450 && !dialect.enabled(Extension::ARB_gpu_shader_int64))
    return false;
  switch (to) {
    case Uint: return from == Int && (dialect.version >= 400 || dialect.enabled(Extension::ARB_gpu_shader5));
    case Int64: return from == Int;
    case Uint64: return is_integer(from);
    case Float: return from == Int || from == Uint;
    case Double: return true;
    default: return false;
  }
}

Extensions arithmetic_extensions(Base base) {
  using enum Extension;
  static constexpr Extension of_int8[] = {EXT_shader_explicit_arithmetic_types_int8};
  static constexpr Extension of_int16[] = {EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16};
  static constexpr Extension of_float16[] = {EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float};
  if (base == Base::Float16) return of_float16;
  if (!is_integer(base) || bit_width(base) >= 32) return {};
  return bit_width(base) == 8 ? Extensions(of_int8) : Extensions(of_int16);
}

bool has_convertible_shape(const Type* from, const Type* to) { return from->is_numeric() && have_same_shape(from, to); }

}  // namespace

bool has_explicit_types(const Checker& checker) {
  using enum Extension;
  return checker.dialect.any_enabled(
      {EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types_int16,
       EXT_shader_explicit_arithmetic_types_int32, EXT_shader_explicit_arithmetic_types_int64,
       EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types_float32,
       EXT_shader_explicit_arithmetic_types_float64});
}

bool converts_implicitly(const Checker& checker, Base from, Base to) {
  if (from == to) return true;
  if (from == Base::Bool || to == Base::Bool || from == Base::None || to > Base::BFloat16) return false;
  if (from > Base::Double || to > Base::Double) return from > Base::Double && converts_among_explicit_types(from, to);
  if (has_explicit_types(checker)) return converts_among_explicit_types(from, to);
  if (!checker.dialect.es) return converts_on_desktop(checker.dialect, from, to);
  return checker.dialect.enabled(Extension::EXT_shader_implicit_conversions) && bit_width(from) == 32 &&
         bit_width(to) == 32 && converts_among_explicit_types(from, to);
}

bool converts_implicitly(const Checker& checker, const Type* from, const Type* to) {
  if (from == to) return true;
  if (from->holds.any(Holds::Opaque)) return same_but_for_format(from, to);
  if (!has_convertible_shape(from, to) || !converts_implicitly(checker, from->base, to->base)) return false;
  return is_integer(from->base) == is_integer(to->base) || !is_storage_only(checker, from->base);
}

bool converts_to_shape(const Checker& checker, MatrixShape from, const MatrixShape& to) {
  constexpr auto accumulator = static_cast<uint32_t>(spv::CooperativeMatrixUse::MatrixAccumulatorKHR);
  if (from.use.value == accumulator && checker.dialect.enabled(Extension::NV_cooperative_matrix2)) from.use = to.use;
  return from == to;
}

Base common_base(const Checker& checker, Base first, Base second) {
  if (converts_implicitly(checker, first, second)) return second;
  return converts_implicitly(checker, second, first) ? first : Base::None;
}

bool is_storage_only(const Checker& checker, Base base) {
  if (bit_width(base) >= 32) return false;
  const Extensions extensions = arithmetic_extensions(base);
  return !extensions.empty() && !checker.dialect.any_enabled(extensions);
}

bool require_arithmetic(Checker& checker, const Type* type, Location location, std::string_view what) {
  const auto allows = [&](Holds held, Base base) {
    return !type->holds.any(held) || checker.dialect.require(location, arithmetic_extensions(base), what);
  };
  return allows(Holds::Float16, Base::Float16) && allows(Holds::Int16, Base::Int16) && allows(Holds::Int8, Base::Int8);
}

Base widened(Base narrow) {
  if (is_floating(narrow)) return Base::Float;
  return is_signed_integer(narrow) ? Base::Int : Base::Uint;
}

Expression* try_convert(Checker& checker, Expression* value, const Type* to) {
  if (value->type == to || value->is_error()) return value;
  if (to->is_error()) return make_error(checker, value->location);
  if (!converts_implicitly(checker, value->type, to)) return nullptr;
  return to->is_numeric() ? convert_components(checker, value, to->base) : value;
}

Expression* convert(Checker& checker, Expression* value, const Type* to, Location location, std::string_view context) {
  if (Expression* result = try_convert(checker, value, to)) return result;
  const std::string wanted = type_name(checker.names, to);
  checker.messages.error(location, "cannot convert '{}' to '{}' {}", type_name(checker.names, value->type), wanted,
                         context);
  if (has_convertible_shape(value->type, to))
    checker.messages.note(Location{}, "this conversion is not implicit; write '{}(...)'", wanted);
  return make_error(checker, location);
}

Expression* convert_components(Checker& checker, Expression* value, Base to) {
  if (value->type->base == to || value->is_error()) return value;
  const Type* type = with_base(value->type, to);
  // As in glslang, it takes its precision from what consumes it, and not from its operand.
  return fold(checker, make_expression(checker, ExpressionKind::Convert, value->location, type, {value}));
}

}  // namespace sheen::glsl
