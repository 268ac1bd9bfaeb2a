// Values that are known while compiling. A constant of any type is the flat list of its components: those of a column,
// within columns, within elements and members.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "glsl/check/types.h"

namespace sheen::glsl {

// A float of any width is held as a double, and rounded to its type once, when it is emitted. An integer is extended
// to 64 bits as its type's signedness says. A bool is 0 or 1.
struct Component {
  uint64_t bits = 0;

  static constexpr Component of_real(double value) { return {std::bit_cast<uint64_t>(value)}; }
  static constexpr Component of_integer(int64_t value) { return {static_cast<uint64_t>(value)}; }
  static constexpr Component of_bool(bool value) { return {value ? 1U : 0U}; }

  constexpr double real() const { return std::bit_cast<double>(bits); }
  constexpr int64_t integer() const { return static_cast<int64_t>(bits); }
  constexpr bool truth() const { return bits != 0; }
};

using Components = std::span<const Component>;

// The integer of this type that has these low bits.
Component wrapped(uint64_t bits, Base integer);
// As a constructor converts.
Component converted(Component value, Base from, Base to);

// The bits that a device would hold, zero-extended, and back. This is where a float is rounded.
uint64_t stored_bits(Component value, Base base);
Component from_stored_bits(uint64_t bits, Base base);

}  // namespace sheen::glsl
