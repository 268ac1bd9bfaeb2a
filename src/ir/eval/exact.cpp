#include "ir/eval/exact.h"

#include <algorithm>

namespace sheen {

double scaled(double x, int exponent) {
  // On the way down, a step stops well short of the denormals unless the result is 0 anyway.
  for (; exponent > 1023; exponent -= 1023) x *= 0x1p1023;
  for (; exponent < -1022; exponent += 969) x *= 0x1p-969;
  return x * std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// Boldo and Melquiond's method, on operands that are scaled so that nothing overflows or underflows.
double fused_multiply_add(double x, double y, double z) {
  if (!std::isfinite(x) || !std::isfinite(y) || x == 0 || y == 0) return x * y + z;
  if (!std::isfinite(z)) return z;
  if (z == 0) return x * y;
  int x_exponent = 0;
  int y_exponent = 0;
  int z_exponent = 0;
  const Wide product = exact_product(std::frexp(x, &x_exponent), std::frexp(y, &y_exponent));
  const double z_fraction = std::frexp(z, &z_exponent);
  const int exponent = x_exponent + y_exponent;
  if (z_exponent - exponent > 200) return z;
  const Wide most = exact_sum(scaled(z_fraction, std::max(z_exponent - exponent, -200)), product.high);
  const Wide sum = exact_sum(most.high, sum_rounded_to_odd(most.low, product.low));
  const double result = scaled(sum.high, exponent);
  if (std::abs(result) > 0x1p-1022 || sum.low == 0) return result;
  // A denormal is rounded again, where a tie may be none.
  const double half_step = scaled(1, -1075 - exponent);
  const bool is_tie = std::abs(sum.high - scaled(result, -exponent)) == half_step;
  return is_tie ? std::copysign(scaled(sum.high + std::copysign(half_step, sum.low), exponent), result) : result;
}

}  // namespace sheen
