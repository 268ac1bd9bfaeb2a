#pragma once

#include "support/bits.h"

namespace sheen {

// Processors differ in the sign and payload of the NaNs that arithmetic gives, so each result goes through this.
constexpr double with_plain_nan(double value) {
  return value == value ? value : std::bit_cast<double>(uint64_t{0x7FF8} << 48);  // NOLINT(misc-redundant-expression)
}

// One scalar result. Where the specification leaves it undefined, the bits mean nothing.
struct Lane {
  uint64_t bits = 0;
  bool defined = true;
};
inline constexpr Lane undefined_lane{0, false};

// The operands of one lane of a componentwise op.
struct LaneInputs {
  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t c = 0;
  uint64_t d = 0;
  uint32_t width = 0;    // of a; 1 for a boolean
  uint32_t b_width = 0;  // differs only for shifts, bit fields and Ldexp
  uint32_t result_width = 0;
};

}  // namespace sheen
