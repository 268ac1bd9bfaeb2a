// The meaning of every pure arithmetic op of core SPIR-V and GLSL.std.450, on values that belong to no shader.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "ir/eval/lane.h"
#include "ir/op.h"

namespace sheen {

// A scalar, vector or matrix. The struct that a two-result op returns counts as two columns.
struct Shape {
  bool is_float = false;
  uint8_t width = 0;  // 1 for booleans
  uint8_t rows = 1;
  uint8_t columns = 1;

  constexpr uint32_t size() const { return uint32_t{rows} * columns; }
  bool operator==(const Shape&) const = default;
};

struct Value {
  static constexpr uint32_t capacity = 16;

  Shape shape;
  std::array<uint64_t, capacity> lanes{};  // column by column

  double real(uint32_t lane) const { return to_double(lanes[lane], shape.width); }
  void set_real(uint32_t lane, double value) { lanes[lane] = from_double(with_plain_nan(value), shape.width); }
};

bool is_arithmetic(Op op);

// One lane of a componentwise op. `on_floats` says whether its first operand is a float.
Lane evaluate_lane(Op op, bool on_floats, const LaneInputs& inputs);

// Nothing if any lane is undefined. The shapes must be valid for the op. Floats round to nearest even and keep
// denormals. The exponents of FrexpStruct come sign-extended to 64 bits.
std::optional<Value> evaluate(Op op, Shape result, std::span<const Value> operands);

// The part of evaluate() for products and functions of float vectors and matrices. Sums are taken in double precision.
std::optional<Value> evaluate_geometry(Op op, Shape result, std::span<const Value> operands);

}  // namespace sheen
