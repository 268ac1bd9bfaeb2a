// Sines, cosines and tangents, and their inverses.

#include <algorithm>
#include <numbers>

#include "ir/eval/elementary.h"
#include "ir/eval/exact.h"
#include "ir/eval/series.h"

namespace sheen::elementary {
namespace {

constexpr Wide right_angle{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
// The first two have so few digits that their products with a count of quadrants are exact.
constexpr double right_angle_parts[] = {0x1.921fb54400000p+0, 0x1.0b4611a600000p-34, 0x1.3198a2e037073p-69};
// The binary digits of 2/pi after the point, enough for the largest double.
constexpr uint32_t two_over_pi[] = {0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB,
                                    0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E,
                                    0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B,
                                    0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7,
                                    0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1,
                                    0x1F8D5D08, 0x56033046, 0xFC7B6BAB};

// The 32 digits that start `place` digits after the point.
uint32_t digits_of_two_over_pi(int place) {
  const auto word = [](int index) -> uint64_t { return index < 0 ? 0 : two_over_pi[index]; };
  return static_cast<uint32_t>((word(place >> 5) << 32 | word((place >> 5) + 1)) >> (32 - (place & 31)));
}

// quadrant * pi/2 + rest, less whole turns
template <class Number>
struct Angle {
  int quadrant;
  Number rest;  // at most pi/4 either way
};

// Payne and Hanek's method: x times 2/pi in fixed point, without the digits that only count whole turns.
Angle<Wide> reduce_exactly(double x) {
  int exponent = 0;
  const auto mantissa = static_cast<uint64_t>(std::frexp(x, &exponent) * 0x1p53);
  constexpr int words = 6;
  std::array<uint32_t, words> turns{};  // a fraction of a turn, lowest word first
  for (int half = 0; half < 2; ++half) {
    uint64_t carry = 0;
    for (int word = half; word < words; ++word) {
      const uint64_t digits = digits_of_two_over_pi(exponent - 55 + 32 * (words - 1 - word + half));
      carry += digits * static_cast<uint32_t>(mantissa >> 32 * half) + turns[word];
      turns[word] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
  }
  const uint32_t quadrant = (turns.back() + (1U << 29)) >> 30;
  // From the top down, so that what cancels does so exactly.
  Wide rest = static_cast<int32_t>(turns.back() - (quadrant << 30)) * 0x1p-30;
  for (int word = words - 2; word >= 0; --word) rest = rest + scaled(turns[word], 32 * (word + 1 - words) - 30);
  return {static_cast<int>(quadrant), rest * right_angle};
}

// For a finite x that is not negative.
template <class Number>
Angle<Number> reduce(double x) {
  if (x <= std::numbers::pi / 4) return {0, x};
  if (!is_wide<Number> && x < 0x1p20) {
    const int quadrant = nearest_integer(x * (2 / std::numbers::pi));
    for (const double part : right_angle_parts) x -= quadrant * part;
    return {quadrant, x};
  }
  const Angle<Wide> angle = reduce_exactly(x);
  return {angle.quadrant, static_cast<Number>(angle.rest)};
}

// The sine of the angle plus some right angles.
template <class Number>
Number sine(const Angle<Number>& angle, int right_angles) {
  const int quadrant = angle.quadrant + right_angles;
  const bool is_sine = quadrant % 2 == 0;
  const Number sum =
      polynomial(-(angle.rest * angle.rest), &inverse_factorials[is_sine ? 1 : 0], is_wide<Number> ? 12 : 9, 2);
  const Number value = is_sine ? sum * angle.rest : sum;
  return quadrant % 4 < 2 ? value : -value;
}

// The angle of a point that is not below the x axis. Its larger coordinate is near 1.
template <class Number>
Number angle_of(Number y, Number x) {
  const bool is_behind = std::signbit(static_cast<double>(x));
  if (is_behind) x = -x;
  const bool is_steep = static_cast<double>(y) > static_cast<double>(x);
  Number slope = is_steep ? x / y : y / x;
  for (int halving = 0; halving < 2; ++halving) slope = slope / (square_root(slope * slope + 1) + 1);
  Number angle = odd_series(slope, -(slope * slope)) * 4;
  if (is_steep) angle = static_cast<Number>(right_angle) - angle;
  return is_behind ? static_cast<Number>(right_angle) * 2 - angle : angle;
}

template <class Number>
Number other_leg(Number leg) {
  return square_root((1 - leg) * (1 + leg));
}

}  // namespace

double sin(double x, uint32_t width) {
  if (!std::isfinite(x)) return not_a_number;
  if (std::abs(x) < tiny) return x;
  return with_precision(width, [&]<class Number>(Number) { return sine(reduce<Number>(std::abs(x)), x < 0 ? 2 : 0); });
}

double cos(double x, uint32_t width) {
  if (!std::isfinite(x)) return not_a_number;
  return with_precision(width, [&]<class Number>(Number) { return sine(reduce<Number>(std::abs(x)), 1); });
}

double tan(double x, uint32_t width) {
  if (!std::isfinite(x)) return not_a_number;
  if (std::abs(x) < tiny) return x;
  return with_precision(width, [&]<class Number>(Number) {
    const Angle<Number> angle = reduce<Number>(std::abs(x));
    return sine(angle, x < 0 ? 2 : 0) / sine(angle, 1);
  });
}

double asin(double x, uint32_t width) {
  if (!(std::abs(x) <= 1)) return not_a_number;
  if (std::abs(x) < tiny) return x;
  const auto angle = [&]<class Number>(Number) { return angle_of<Number>(std::abs(x), other_leg<Number>(x)); };
  return std::copysign(with_precision(width, angle), x);
}

double acos(double x, uint32_t width) {
  if (!(std::abs(x) <= 1)) return not_a_number;
  return with_precision(width, [&]<class Number>(Number) { return angle_of<Number>(other_leg<Number>(x), x); });
}

double atan2(double y, double x, uint32_t width) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  if (std::isinf(x) || std::isinf(y)) {
    x = std::copysign(std::isinf(x) ? 1.0 : 0.0, x);
    y = std::copysign(std::isinf(y) ? 1.0 : 0.0, y);
  }
  if (y == 0) x = std::copysign(1.0, x);
  if (x > 0 && std::abs(y / x) < 0x1p-60) return y / x;
  const int exponent = std::ilogb(std::max(std::abs(x), std::abs(y)));
  const auto angle = [&]<class Number>(Number) {
    return angle_of<Number>(scaled(std::abs(y), -exponent), scaled(x, -exponent));
  };
  return std::copysign(with_precision(width, angle), y);
}

}  // namespace sheen::elementary
