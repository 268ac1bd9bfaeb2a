// Powers, logarithms and the hyperbolic functions.

#include <algorithm>
#include <numbers>

#include "ir/eval/elementary.h"
#include "ir/eval/exact.h"
#include "ir/eval/series.h"

namespace sheen::elementary {
namespace {

constexpr Wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr double out_of_range = 1100;  // as a power of 2 or of e, either way

// (1 + excess) * 2^exponent
template <class Number>
struct Power {
  Number excess;
  int exponent;

  double value(int shift = 0) const { return scaled(static_cast<double>(excess + 1), exponent + shift); }
  Number less_one() const { return exponent == 0 ? excess : (excess + 1) * scaled(1, exponent) - 1; }
};

// e^x - 1, for |x| up to half of ln 2.
template <class Number>
Number small_excess(Number x) {
  return x * polynomial(x, &inverse_factorials[1], is_wide<Number> ? 20 : 12);
}

template <class Number>
Power<Number> power_of_e(Number x) {
  if (std::abs(static_cast<double>(x)) > out_of_range) x = std::copysign(out_of_range, static_cast<double>(x));
  const int exponent = nearest_integer(static_cast<double>(x) * std::numbers::log2e);
  return {small_excess<Number>(x - static_cast<Number>(ln2) * exponent), exponent};
}

// exponent * ln 2 + rest
template <class Number>
struct Logarithm {
  int exponent;
  Number rest;

  Number natural() const { return static_cast<Number>(ln2) * exponent + rest; }
  Number binary() const { return rest / static_cast<Number>(ln2) + exponent; }
};

// For a positive, finite x.
template <class Number>
Logarithm<Number> logarithm(Number x) {
  int exponent = 0;
  if (std::frexp(static_cast<double>(x), &exponent) < std::numbers::sqrt2 / 2) --exponent;
  Number near_one = scaled(static_cast<double>(x), -exponent);
  if constexpr (is_wide<Number>) near_one.low = scaled(x.low, -exponent);
  const Number ratio = (near_one - 1) / (near_one + 1);
  return {exponent, odd_series(ratio, ratio * ratio) * 2};
}

bool is_positive_and_finite(double x) { return x > 0 && x < infinity; }

double special_logarithm(double x) {
  if (x == 0) return -infinity;
  return x == infinity ? x : not_a_number;
}

double power_of_magnitude(double x, double y, uint32_t width) {
  if (x == 1) return 1;
  if (x == 0 || x == infinity || std::abs(y) > 0x1p70) return (x > 1) == (y > 0) ? infinity : 0;
  return with_precision(width,
                        [&]<class Number>(Number) { return power_of_e(logarithm<Number>(x).natural() * y).value(); });
}

constexpr double past_one_term = 40;  // beyond it, e^-x is nothing beside e^x

// ln(x + sqrt(x^2 + offset))
double inverse_hyperbolic(double x, double offset) {
  if (x > 0x1p40) return (logarithm<Wide>(x).natural() + ln2).high;
  return logarithm(square_root(exact_product(x, x) + offset) + x).natural().high;
}

}  // namespace

double exp(double x, uint32_t width) {
  if (std::isnan(x)) return x;
  return with_precision(width, [&]<class Number>(Number) { return power_of_e<Number>(x).value(); });
}

double exp2(double x, uint32_t width) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -out_of_range, out_of_range);
  const int exponent = nearest_integer(x);
  return with_precision(width, [&]<class Number>(Number) {
    return Power<Number>{small_excess<Number>(static_cast<Number>(ln2) * (x - exponent)), exponent}.value();
  });
}

double log(double x, uint32_t width) {
  if (!is_positive_and_finite(x)) return special_logarithm(x);
  return with_precision(width, [&]<class Number>(Number) { return logarithm<Number>(x).natural(); });
}

double log2(double x, uint32_t width) {
  if (!is_positive_and_finite(x)) return special_logarithm(x);
  return with_precision(width, [&]<class Number>(Number) { return logarithm<Number>(x).binary(); });
}

double pow(double x, double y, uint32_t width) {
  if (y == 0 || x == 1) return 1;
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  if (y == 2) return x * x;  // which is often a tie between two floats
  const bool is_whole = std::floor(y) == y;
  if (is_positive_and_finite(-x) && !is_whole) return not_a_number;
  const bool is_odd = is_whole && std::floor(y / 2) != y / 2;
  const double magnitude = power_of_magnitude(std::abs(x), y, width);
  return is_odd ? std::copysign(magnitude, x) : magnitude;
}

double sinh(double x, uint32_t width) {
  if (!(std::abs(x) >= tiny)) return x;
  const double magnitude = with_precision(width, [&]<class Number>(Number) -> Number {
    const Power<Number> power = power_of_e<Number>(std::abs(x));
    if (std::abs(x) > past_one_term) return power.value(-1);
    const Number excess = power.less_one();
    return (excess + excess / (excess + 1)) * 0.5;
  });
  return std::copysign(magnitude, x);
}

double cosh(double x, uint32_t width) {
  if (std::isnan(x)) return x;
  return with_precision(width, [&]<class Number>(Number) -> Number {
    const Power<Number> power = power_of_e<Number>(std::abs(x));
    if (std::abs(x) > past_one_term) return power.value(-1);
    const Number whole = power.less_one() + 1;
    return (whole + 1 / whole) * 0.5;
  });
}

double tanh(double x, uint32_t width) {
  if (!(std::abs(x) >= tiny)) return x;
  const double magnitude = with_precision(width, [&]<class Number>(Number) {
    const Number excess = power_of_e<Number>(2 * std::min(std::abs(x), past_one_term)).less_one();
    return excess / (excess + 2);
  });
  return std::copysign(magnitude, x);
}

double asinh(double x) {
  return std::abs(x) >= tiny && std::isfinite(x) ? std::copysign(inverse_hyperbolic(std::abs(x), 1), x) : x;
}

double acosh(double x) {
  if (x == infinity) return x;
  return x >= 1 ? inverse_hyperbolic(x, -1) : not_a_number;
}

double atanh(double x) {
  if (std::abs(x) < tiny) return x;
  if (!(std::abs(x) < 1)) return std::abs(x) == 1 ? x * infinity : not_a_number;
  return logarithm(exact_sum(1, x) / exact_sum(1, -x)).natural().high / 2;
}

}  // namespace sheen::elementary
