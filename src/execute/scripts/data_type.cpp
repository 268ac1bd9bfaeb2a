#include "execute/scripts/data_type.h"

#include <cstring>

#include "support/bits.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

using NumberKind = NumberType::Kind;

struct ScalarName {
  std::string_view amber;
  std::string_view glsl;
  std::string_view glsl_prefix;  // before "vec" or "mat"
  NumberType type;
};

constexpr auto scalar_names = std::to_array<ScalarName>({
    {"int8", "int8_t", "i8", {NumberKind::Signed, 8}},
    {"int16", "int16_t", "i16", {NumberKind::Signed, 16}},
    {"int32", "int", "i", {NumberKind::Signed, 32}},
    {"int64", "int64_t", "i64", {NumberKind::Signed, 64}},
    {"uint8", "uint8_t", "u8", {NumberKind::Unsigned, 8}},
    {"uint16", "uint16_t", "u16", {NumberKind::Unsigned, 16}},
    {"uint32", "uint", "u", {NumberKind::Unsigned, 32}},
    {"uint64", "uint64_t", "u64", {NumberKind::Unsigned, 64}},
    {"float16", "float16_t", "f16", {NumberKind::Float, 16}},
    {"float", "float", "", {NumberKind::Float, 32}},
    {"double", "double", "d", {NumberKind::Float, 64}},
});

// Takes "vec3", "mat3" or "mat3x2". A missing size is 4.
bool take_dimensions(std::string_view& name, NumericShape& shape) {
  const bool is_matrix = take_prefix(name, "mat");
  if (!is_matrix && !take_prefix(name, "vec")) return false;
  if (!take_number(name, shape.rows)) shape.rows = 4;
  if (is_matrix) shape.columns = shape.rows;
  if (is_matrix && take_prefix(name, "x") && !take_number(name, shape.rows)) return false;
  return shape.rows >= 2 && shape.rows <= 4 && shape.columns <= 4 && (!is_matrix || shape.columns >= 2);
}

std::optional<run::TexelFormat> format_of(const NumericShape& shape) {
  if (shape.columns > 1) return std::nullopt;
  const run::Numeric integers = shape.number.kind == NumberKind::Signed ? run::Numeric::Sint : run::Numeric::Uint;
  return run::find_plain_format(shape.rows, shape.number.width,
                                shape.number.is_float() ? run::Numeric::Sfloat : integers);
}

NumberKind channel_kind(const run::TexelFormat& format) {
  using run::Numeric;
  if (format.numeric == Numeric::Sfloat) return NumberKind::Float;
  const bool is_signed =
      format.numeric == Numeric::Sint || format.numeric == Numeric::Snorm || format.numeric == Numeric::Sscaled;
  return is_signed ? NumberKind::Signed : NumberKind::Unsigned;
}

}  // namespace

std::optional<NumericShape> amber_shape(std::string_view name) {
  NumericShape shape{.in_array = name.ends_with("[]")};
  if (shape.in_array) name.remove_suffix(2);
  if (name.ends_with('>')) {
    name.remove_suffix(1);
    if (!take_dimensions(name, shape) || !take_prefix(name, "<")) return std::nullopt;
  }
  const auto scalar = std::ranges::find(scalar_names, name, &ScalarName::amber);
  if (scalar == scalar_names.end()) return std::nullopt;
  shape.number = scalar->type;
  return shape;
}

std::optional<NumericShape> glsl_shape(std::string_view name) {
  for (const ScalarName& scalar : scalar_names) {
    NumericShape shape{scalar.type};
    std::string_view rest = name;
    if (name == scalar.glsl) return shape;
    if (take_prefix(rest, scalar.glsl_prefix) && take_dimensions(rest, shape) && rest.empty()) return shape;
  }
  return std::nullopt;
}

DataType lay_out(const NumericShape& shape, Layout layout, uint32_t matrix_stride) {
  const uint32_t scalar = shape.number.width / 8;
  DataType type{.alignment = scalar * std::bit_ceil(shape.rows), .format = format_of(shape)};
  if (layout == Layout::Std140 && (shape.in_array || shape.columns > 1))
    type.alignment = aligned_to(type.alignment, 16);
  const uint32_t stride = matrix_stride != 0 ? matrix_stride : type.alignment;
  type.size = stride * shape.columns;
  for (uint32_t column = 0; column < shape.columns; ++column) {
    for (uint32_t row = 0; row < shape.rows; ++row) {
      type.fields.push_back({column * stride + row * scalar, shape.number, row});
    }
  }
  return type;
}

DataType texel_type(const run::TexelFormat& format) {
  DataType type{.size = format.size, .alignment = std::bit_ceil(format.size), .format = format};
  if (format.packed) {
    type.fields = {{0, {NumberKind::Unsigned, format.size * 8}}};
    return type;
  }
  for (uint32_t lane = 0; lane < format.channels.size(); ++lane) {
    const auto [offset, width] = format.channels[lane];
    const NumberKind kind = format.depth_or_stencil && lane == 1 ? NumberKind::Unsigned : channel_kind(format);
    if (width != 0) type.fields.push_back({offset / 8U, {kind, width}, lane});
  }
  std::ranges::sort(type.fields, {}, &Field::offset);
  return type;
}

uint64_t load_field(const run::Memory& memory, const Field& field) {
  uint64_t bits = 0;
  std::memcpy(&bits, &memory[field.offset], field.size());
  return bits;
}

void store_field(run::Memory& memory, const Field& field, uint64_t bits) {
  std::memcpy(&memory[field.offset], &bits, field.size());
}

double value_of(NumberType type, uint64_t bits) {
  if (type.is_float()) return to_double(bits, type.width);
  if (type.kind == NumberKind::Signed) return static_cast<double>(sign_extend(bits, type.width));
  return static_cast<double>(bits);
}

}  // namespace sheen::script
