// What the layout qualifiers say about the shader as a whole.
#pragma once

#include <array>
#include <vector>

#include "glsl/check/types.h"

namespace sheen::glsl {

struct Variable;

enum class Primitive : uint8_t {
  None,
  Points,
  Lines,
  LinesAdjacency,
  LineStrip,
  Triangles,
  TrianglesAdjacency,
  TriangleStrip,
  Quads,
  Isolines,
};

struct ShaderModes {
  std::array<LayoutValue, 3> local_size;
  std::array<LayoutValue, 3> local_size_id;
  LayoutValue vertices;  // `vertices` or `max_vertices`
  LayoutValue primitives;
  LayoutValue invocations;
  Primitive input_primitive = Primitive::None;
  Primitive output_primitive = Primitive::None;
  // The execution modes that take no operand.
  std::vector<spv::ExecutionMode> flags;
  bool primitive_culling = false;

  bool has(spv::ExecutionMode mode) const {
    for (const spv::ExecutionMode flag : flags) {
      if (flag == mode) return true;
    }
    return false;
  }
  void add(spv::ExecutionMode mode) {
    if (!has(mode)) flags.push_back(mode);
  }
};

}  // namespace sheen::glsl
