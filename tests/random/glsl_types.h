// The types of generated GLSL.
#pragma once

#include <string>
#include <vector>

namespace sheen::test {

enum class Shape : uint8_t { Scalar, Vector, Matrix, Array, Struct };

struct GlslType {
  std::string name;
  Shape shape = Shape::Scalar;
  char kind = 0;  // of a scalar, vector or matrix: b(ool), i(nt), u(int), f(loat), or I and U for 64 bits
  std::vector<const GlslType*> parts;  // lanes, columns, elements, or the members m0, m1...

  size_t lanes() const { return parts.empty() ? 1 : parts.size(); }
  // Whether indices, members and swizzles lead from this type to `part`.
  bool holds(const GlslType& part) const;
};

const GlslType& glsl_type(std::string_view name);
const GlslType& glsl_type(char kind, size_t lanes);
std::string struct_declarations();

}  // namespace sheen::test
