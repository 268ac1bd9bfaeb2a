// Operations that have one right answer, which some platforms' maths libraries miss.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/eval/wide.h"

namespace sheen {

// x times 2 to the `exponent`, rounded once.
double scaled(double x, int exponent);

// If it is inexact, the neighbour whose last bit is set. Rounding that to fewer bits is as good as rounding the sum.
inline double sum_rounded_to_odd(double a, double b) {
  const Wide sum = exact_sum(a, b);
  const auto bits = std::bit_cast<uint64_t>(sum.high);
  const bool is_inexact = std::abs(sum.low) > 0;  // and finite
  const bool went_outward = (sum.low < 0) != (sum.high < 0);
  return is_inexact ? std::bit_cast<double>((bits - (went_outward ? 1 : 0)) | 1) : sum.high;
}

double fused_multiply_add(double x, double y, double z);

// The product of narrower floats is exact, and the caller rounds the result.
inline double fused_multiply_add(double x, double y, double z, uint32_t width) {
  return width == 64 ? fused_multiply_add(x, y, z) : sum_rounded_to_odd(x * y, z);
}

}  // namespace sheen
