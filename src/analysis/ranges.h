// What the few instructions above a value say about it. For a vector, the answer holds in every lane. Each call looks a
// fixed distance up, so nothing is cached and nothing goes stale.
#pragma once

#include <limits>

#include "ir/shader.h"

namespace sheen {

struct KnownBits {
  uint64_t may_be_set = 0;
  uint64_t surely_set = 0;
  uint64_t most = 0;  // as an unsigned number
};

struct FloatRange {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool may_be_nan = true;  // the bounds say nothing about NaNs
};

KnownBits known_bits(const Shader& shader, Id integer);
FloatRange float_range(const Shader& shader, Id real);

}  // namespace sheen
