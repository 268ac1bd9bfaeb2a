#pragma once

#include <type_traits>

namespace sheen {

// A set of the values of an enum whose enumerators are bit masks.
template <class Enum>
class BitSet {
 public:
  using Bits = std::underlying_type_t<Enum>;

  constexpr BitSet() = default;
  constexpr BitSet(Enum member) : bits_(static_cast<Bits>(member)) {}

  constexpr bool any(BitSet of) const { return (bits_ & of.bits_) != 0; }
  constexpr bool all(BitSet of) const { return (bits_ & of.bits_) == of.bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Bits bits() const { return bits_; }

  constexpr BitSet operator|(BitSet other) const { return static_cast<Enum>(bits_ | other.bits_); }
  constexpr BitSet operator&(BitSet other) const { return static_cast<Enum>(bits_ & other.bits_); }
  constexpr BitSet operator-(BitSet other) const { return static_cast<Enum>(bits_ & ~other.bits_); }
  constexpr BitSet& operator|=(BitSet other) { return *this = *this | other; }
  constexpr BitSet& operator-=(BitSet other) { return *this = *this - other; }
  constexpr bool operator==(const BitSet&) const = default;

 private:
  Bits bits_ = 0;
};

// Specialise as true to let `A | B` make a BitSet.
template <class Enum>
inline constexpr bool is_bit_enum = false;

template <class Enum>
  requires is_bit_enum<Enum>
constexpr BitSet<Enum> operator|(Enum left, Enum right) {
  return BitSet<Enum>(left) | right;
}

}  // namespace sheen
