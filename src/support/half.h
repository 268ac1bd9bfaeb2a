// IEEE 754's 16-bit floats, held in the low bits of a word.
#pragma once

#include <cstdint>

namespace sheen {

double half_to_double(uint64_t bits);
// Rounds to the nearest, ties to even.
uint64_t double_to_half(double value);

}  // namespace sheen
