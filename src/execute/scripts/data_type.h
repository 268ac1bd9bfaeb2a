// How numbers lie in a buffer.
#pragma once

#include <optional>

#include "execute/device/device.h"
#include "ir/text/numbers.h"

namespace sheen::script {

using text::NumberType;

inline constexpr size_t max_buffer_bytes = size_t{1} << 30;

struct Field {
  uint32_t offset = 0;  // in bytes
  NumberType type{};
  uint32_t lane = 0;  // within its vector or column

  uint32_t size() const { return (type.width + 7) / 8; }
  bool operator==(const Field& other) const {
    return offset == other.offset && type.kind == other.type.kind && type.width == other.type.width;
  }
};

// The type of a buffer's elements.
struct DataType {
  std::vector<Field> fields;  // in the order in which values are given
  uint32_t size = 0;          // with padding
  uint32_t alignment = 1;
  std::optional<run::TexelFormat> format;  // if an element can be a texel

  // The field of the index-th value, when elements follow one another.
  Field field(size_t index) const {
    Field result = fields[index % fields.size()];
    result.offset += static_cast<uint32_t>(index / fields.size() * size);
    return result;
  }
  // Of the whole elements that hold this many values.
  size_t size_for(size_t values) const { return (values + fields.size() - 1) / fields.size() * size; }
};

enum class Layout : uint8_t { Std430, Std140 };

// A scalar, vector or matrix, or an element of an array of them.
struct NumericShape {
  NumberType number{};
  uint32_t rows = 1;
  uint32_t columns = 1;
  bool in_array = false;
};

// "vec3<float>", "mat2x4<double>[]"
std::optional<NumericShape> amber_shape(std::string_view name);
// "ivec3", "uint8_t", "dmat2x4"
std::optional<NumericShape> glsl_shape(std::string_view name);

// A `matrix_stride` of 0 follows the layout.
DataType lay_out(const NumericShape& shape, Layout layout, uint32_t matrix_stride = 0);
// A value for each channel, from the lowest address up; but one for a whole packed texel.
DataType texel_type(const run::TexelFormat& format);

uint64_t load_field(const run::Memory& memory, const Field& field);
void store_field(run::Memory& memory, const Field& field, uint64_t bits);
double value_of(NumberType type, uint64_t bits);

}  // namespace sheen::script
