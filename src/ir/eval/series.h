// What the elementary functions share. Each is written once, for a Number that is a double or a Wide.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ir/eval/wide.h"

namespace sheen::elementary {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
// Below this, x is the nearest double to sin(x), and to each other odd function that starts as x does.
inline constexpr double tiny = 0x1p-27;

template <class Number>
inline constexpr bool is_wide = std::is_same_v<Number, Wide>;

// Calls `function` with a Number that is precise enough for this width.
template <class Function>
double with_precision(uint32_t width, Function function) {
  return width == 64 ? static_cast<double>(function(Wide())) : function(0.0);
}

inline constexpr auto inverse_factorials = [] {
  std::array<Wide, 24> table{1};
  for (size_t n = 1; n < table.size(); ++n) table[n] = table[n - 1] / static_cast<double>(n);
  return table;
}();

inline constexpr auto inverse_odd_numbers = [] {
  std::array<Wide, 17> table{};
  for (size_t n = 0; n < table.size(); ++n) table[n] = Wide(1) / static_cast<double>(2 * n + 1);
  return table;
}();

// The sum of coefficients[n * stride] * x^n, for each n below `terms`.
template <class Number>
Number polynomial(Number x, const Wide* coefficients, size_t terms, size_t stride = 1) {
  Number sum = 0;
  for (size_t n = terms; n-- > 0;) sum = sum * x + static_cast<Number>(coefficients[n * stride]);
  return sum;
}

// x + x^3/3 + x^5/5..., for |x| up to 0.2. That is atanh(x), or atan(x) if `square` is negated.
template <class Number>
Number odd_series(Number x, Number square) {
  return x * polynomial(square, inverse_odd_numbers.data(), is_wide<Number> ? 17 : 11);
}

// For |x| below 2^31.
inline int nearest_integer(double x) { return static_cast<int>(x + std::copysign(0.5, x)); }

}  // namespace sheen::elementary
