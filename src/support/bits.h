// Integers and floats of any width, held as their bits, zero-extended to 64.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "support/half.h"

namespace sheen {

constexpr uint64_t low_mask(uint64_t count) { return count < 64 ? (uint64_t{1} << count) - 1 : ~uint64_t{0}; }
constexpr uint64_t sign_bit(uint32_t width) { return uint64_t{1} << (width - 1); }
constexpr int64_t sign_extend(uint64_t bits, uint64_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

template <std::unsigned_integral Offset>
constexpr Offset aligned_to(Offset offset, std::type_identity_t<Offset> alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// A double holds every narrower float exactly, and has enough digits that rounding a sum, product, quotient or root
// twice gives the same as rounding it once.
inline double to_double(uint64_t bits, uint32_t width) {
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return width == 64 ? std::bit_cast<double>(bits) : half_to_double(bits);
}
// Rounds to the nearest, ties to even.
inline uint64_t from_double(double value, uint32_t width) {
  if (width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return width == 64 ? std::bit_cast<uint64_t>(value) : double_to_half(value);
}
inline double rounded(double value, uint32_t width) { return to_double(from_double(value, width), width); }

constexpr uint32_t mantissa_width(uint32_t width) {
  if (width == 32) return 23;
  return width == 64 ? 52 : 10;
}
constexpr uint64_t magnitude_bits(uint64_t bits, uint32_t width) { return bits & low_mask(width - 1); }
constexpr uint64_t infinity_bits(uint32_t width) { return low_mask(width - 1) & ~low_mask(mantissa_width(width)); }
constexpr bool is_nan(uint64_t bits, uint32_t width) { return magnitude_bits(bits, width) > infinity_bits(width); }
constexpr bool is_denormal(uint64_t bits, uint32_t width) {
  return (bits & infinity_bits(width)) == 0 && magnitude_bits(bits, width) != 0;
}

}  // namespace sheen
