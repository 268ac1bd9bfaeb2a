// A number of about 104 bits, as the sum of two doubles. It needs only IEEE 754's basic operations, which every
// platform rounds alike. Products overflow above 2^996, and lose digits near the denormals.
#pragma once

#include <cmath>

namespace sheen {

struct Wide {
  double high = 0;
  double low = 0;  // at most half a unit in the last place of `high`

  constexpr Wide() = default;
  constexpr Wide(double value) : high(value) {}
  constexpr Wide(double high_part, double low_part) : high(high_part), low(low_part) {}
  constexpr explicit operator double() const { return high; }
};

constexpr Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

// Dekker's: each factor is cut into halves, whose products are exact.
constexpr Wide exact_product(double a, double b) {
  const auto upper_half = [](double value) {
    const double shifted = value * (0x1p27 + 1);
    return shifted - (shifted - value);
  };
  const double a1 = upper_half(a);
  const double b1 = upper_half(b);
  const double a2 = a - a1;
  const double b2 = b - b1;
  return {a * b, ((a1 * b1 - a * b) + a1 * b2 + a2 * b1) + a2 * b2};
}

constexpr Wide operator-(Wide a) { return {-a.high, -a.low}; }

constexpr Wide operator+(Wide a, Wide b) {
  const Wide highs = exact_sum(a.high, b.high);
  const Wide lows = exact_sum(a.low, b.low);
  const Wide most = exact_sum(highs.high, highs.low + lows.high);
  return exact_sum(most.high, most.low + lows.low);
}

constexpr Wide operator-(Wide a, Wide b) { return a + -b; }

constexpr Wide operator*(Wide a, Wide b) {
  const Wide highs = exact_product(a.high, b.high);
  return exact_sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

constexpr Wide operator/(Wide a, Wide b) {
  const double guess = a.high / b.high;
  return exact_sum(guess, (a - b * guess).high / b.high);
}

inline double square_root(double x) {
#if defined(__MINGW32__) && defined(__SSE2__)
  __asm__("sqrtsd %0, %0" : "+x"(x));  // MinGW's sqrt uses the x87, and so rounds twice
  return x;
#else
  return std::sqrt(x);
#endif
}

inline Wide square_root(Wide a) {
  const double guess = square_root(a.high);
  return guess == 0 ? Wide(guess) : exact_sum(guess, (a - exact_product(guess, guess)).high / (2 * guess));
}

}  // namespace sheen
