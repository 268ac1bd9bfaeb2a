// The scalars that generated inputs are made of.
#pragma once

#include <cmath>
#include <limits>

#include "execute/equivalence/recipe.h"
#include "execute/interpreter/type_table.h"
#include "ir/types.h"
#include "support/bits.h"
#include "support/scramble.h"

namespace sheen::run {

// Shaders use integers as counts and indices, and do little unless those suit each other. So each seed draws all its
// numbers in one style, and most styles keep them small.
class NumberSource {
 public:
  static constexpr uint32_t style_count = 22;

  NumberSource(const Shader& shader, uint32_t seed) : shader_(shader), style_(styles[seed % style_count]) {}

  // The source for one part of the inputs, which each of the recipe's changes picks once in `odds` times.
  NumberSource for_part(const Recipe& recipe, uint64_t part, uint64_t odds) const {
    NumberSource source = *this;
    for (const uint64_t change : recipe.changes) {
      const uint64_t noise = scramble(change + scramble(part));
      if (noise % odds != 0) continue;
      const Style& any = styles[(noise >> 32) % style_count];
      const Style choices[] = {zeros, zeros, with_extremes, any, any, any};
      source.style_ = choices[(noise >> 16) % std::size(choices)];
    }
    return source;
  }

  // `noise` is any number: the same one gives the same result.
  double real(uint64_t noise) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    constexpr double extremes[] = {0, 0, infinity, -infinity, nan, nan, 6e4, 3e38};
    if (style_.floats == Floats::Extreme && scramble(~noise) % 2 == 0)
      return extremes[scramble(noise) % std::size(extremes)];
    const double unit = static_cast<double>(scramble(noise) >> 40) * 0x1p-24;
    const double value = style_.least_float + unit * (style_.most_float - style_.least_float);
    return style_.floats == Floats::Whole ? std::floor(value) : value;
  }
  uint64_t integer(uint64_t noise) const {
    if (style_.integer_count == 0) return from_double(real(noise), 32) | from_double(real(~noise), 32) << 32;
    return static_cast<uint64_t>(style_.least_integer) + scramble(noise) % style_.integer_count;
  }
  uint64_t bits(const cpu::Field& field, uint64_t noise) const {
    if (is_pointer(shader_, field.type) || !is_scalar(shader_, field.type)) return 0;
    if (is_bool(shader_, field.type)) return scramble(noise) & 1;
    return field.is_float && field.size > 1 ? from_double(real(noise), 8U * field.size)
                                            : integer(noise) & low_mask(8U * field.size);
  }

 private:
  enum class Floats : uint8_t { Any, Whole, Extreme };
  struct Style {
    int64_t least_integer;
    uint64_t integer_count;  // 0 for the bits of floats, which some shaders keep in integer buffers
    double least_float;
    double most_float;
    Floats floats;
  };
  static constexpr Style with_extremes{0, 4, -2, 2, Floats::Extreme};
  static constexpr Style styles[style_count] = {
      {1, 4, 0.05, 1},
      {0, 3, -1, 1},
      {1, 1, 0, 1},
      {0, 16, -4, 4},
      {0, 0, 0, 1},
      {0, 2, 0.5, 2},
      {4, 1, -1, 1},
      {0, 256, 0, 8},
      {-4, 9, -0.25, 1},
      {32, 1, 0, 0.25},
      {2, 1, 0, 2},
      {0, 1, -16, 16},
      {0, 8, 0, 1},
      {0, ~uint64_t{0}, 0, 1},
      {-64, 64, -2, 0},
      {0x7FFFFFFE, 4, -100, 100},
      {30, 4, -0.01, 0.01},
      {1, 4, -1000, 1000},
      {1, 4, 0, 64, Floats::Whole},
      with_extremes,
      {1, 4, 0.05, 1, Floats::Extreme},
      {0, 16, -100, 100, Floats::Extreme},
  };
  static constexpr Style zeros{0, 1, 0, 0};  // many flags and masks let work through only so

  const Shader& shader_;
  Style style_;
};

}  // namespace sheen::run
