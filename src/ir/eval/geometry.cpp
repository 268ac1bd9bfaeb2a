#include "ir/eval/evaluate.h"

#include <algorithm>
#include <cmath>

#include "ir/eval/wide.h"

namespace sheen {
namespace {

// A value whose lanes are `lane_at(row, column)`.
template <class Function>
Value tabulate(Shape shape, Function lane_at) {
  Value value{shape};
  for (uint32_t lane = 0; lane < shape.size(); ++lane)
    value.set_real(lane, lane_at(lane % shape.rows, lane / shape.rows));
  return value;
}

Value scalar(Shape shape, double real) { return {shape, {from_double(with_plain_nan(real), shape.width)}}; }

template <class Function>
double sum(uint32_t count, Function term) {
  double total = term(0);
  for (uint32_t index = 1; index < count; ++index) total += term(index);
  return total;
}

// Each product and each sum is rounded, in order, as when it is spelled out in scalar instructions.
template <class Function>
double sum_of_products(Shape result, uint32_t count, Function product) {
  double total = product(0);
  for (uint32_t index = 1; index < count; ++index)
    total = rounded(total, result.width) + rounded(product(index), result.width);
  return total;
}

double at(const Value& matrix, uint32_t row, uint32_t column) { return matrix.real(column * matrix.shape.rows + row); }

double dot(const Value& a, const Value& b) {
  return sum(a.shape.rows, [&](uint32_t lane) { return a.real(lane) * b.real(lane); });
}

// A device holds the square in the vector's own type, where it may overflow or lose its digits.
double length(const Value& vector) {
  const double square = dot(vector, vector);
  const uint32_t width = vector.shape.width;
  const uint64_t exponent = from_double(square, width) & infinity_bits(width);
  return square_root(exponent == 0 || exponent == infinity_bits(width) ? rounded(square, width) : square);
}

Value combine(double a_weight, const Value& a, double b_weight, const Value& b) {
  return tabulate(a.shape, [&](uint32_t lane, uint32_t) { return a_weight * a.real(lane) + b_weight * b.real(lane); });
}

Value scale(const Value& vector, double factor) {
  return tabulate(vector.shape, [&](uint32_t lane, uint32_t) { return vector.real(lane) * factor; });
}

// The determinant of the rows and columns whose bits are set. Its terms cancel, so each step is rounded as a device's
// would be. It recurses at most four deep.
double minor_of(const Value& matrix, uint32_t rows, uint32_t columns) {
  if (rows == 0) return 1;
  const uint32_t width = std::max<uint32_t>(matrix.shape.width, 32);
  double total = 0;
  double sign = 1;
  for (uint32_t left = columns; left != 0; left &= left - 1, sign = -sign) {
    const int column = std::countr_zero(left);
    const double term = sign * at(matrix, std::countr_zero(rows), column) *
                        minor_of(matrix, rows & (rows - 1), columns & ~(1U << column));
    total = rounded(total + rounded(term, width), width);
  }
  return total;
}

uint32_t all_rows(const Value& matrix) { return static_cast<uint32_t>(low_mask(matrix.shape.rows)); }
double determinant(const Value& matrix) { return minor_of(matrix, all_rows(matrix), all_rows(matrix)); }

std::optional<Value> inverse(const Value& matrix) {
  const double divisor = determinant(matrix);
  if (divisor == 0) return std::nullopt;
  return tabulate(matrix.shape, [&](uint32_t row, uint32_t column) {
    const double minor = minor_of(matrix, all_rows(matrix) ^ 1U << column, all_rows(matrix) ^ 1U << row);
    return ((row + column) % 2 == 0 ? minor : -minor) / divisor;
  });
}

// The terms of the normal's weight cancel too.
Value refract(const Value& incident, const Value& normal, double eta) {
  const auto step = [&](double exact) { return rounded(exact, std::max<uint32_t>(incident.shape.width, 32)); };
  const double cosine = step(dot(normal, incident));
  const double k = step(1 - step(step(eta * eta) * step(1 - step(cosine * cosine))));
  return k < 0 ? Value{incident.shape} : combine(eta, incident, -(step(eta * cosine) + step(square_root(k))), normal);
}

}  // namespace

std::optional<Value> evaluate_geometry(Op op, Shape result, std::span<const Value> operands) {
  const Value& a = operands[0];
  const Value& b = operands[operands.size() > 1 ? 1 : 0];
  switch (op) {
    case Op::Dot:
      return scalar(result, sum_of_products(result, a.shape.rows, [&](uint32_t k) { return a.real(k) * b.real(k); }));
    case Op::Length: return scalar(result, length(a));
    case Op::Distance: return scalar(result, length(combine(1, a, -1, b)));
    case Op::Determinant: return scalar(result, determinant(a));
    case Op::MatrixInverse: return inverse(a);
    case Op::Normalize: return length(a) == 0 ? std::nullopt : std::optional(scale(a, 1 / length(a)));
    case Op::FaceForward: return scale(a, dot(operands[2], b) < 0 ? 1 : -1);
    case Op::Reflect: return combine(1, a, -2 * dot(a, b), b);
    case Op::Refract: return refract(a, b, operands[2].real(0));
    case Op::Cross:
      return tabulate(result, [&](uint32_t lane, uint32_t) {
        return a.real((lane + 1) % 3) * b.real((lane + 2) % 3) - b.real((lane + 1) % 3) * a.real((lane + 2) % 3);
      });
    case Op::OuterProduct:
      return tabulate(result, [&](uint32_t row, uint32_t column) { return a.real(row) * b.real(column); });
    case Op::VectorTimesMatrix:
      return tabulate(result, [&](uint32_t lane, uint32_t) {
        return sum_of_products(result, a.shape.rows, [&](uint32_t k) { return a.real(k) * at(b, k, lane); });
      });
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
      return tabulate(result, [&](uint32_t row, uint32_t column) {
        return sum_of_products(result, a.shape.columns, [&](uint32_t k) { return at(a, row, k) * at(b, k, column); });
      });
    default: return std::nullopt;
  }
}

}  // namespace sheen
