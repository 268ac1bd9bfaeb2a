#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "support/arena.h"

namespace sheen::glsl {

// An interned identifier. Indices are dense, so a vector can serve as a map from names. Name{} is the empty name.
struct Name {
  uint32_t index = 0;

  explicit constexpr operator bool() const { return index != 0; }
  constexpr auto operator<=>(const Name&) const = default;
};

// The names of one compilation.
class Names {
 public:
  Names();

  Name intern(std::string_view spelling);
  // Name{} if it was never interned, and so is nowhere in the source.
  Name find(std::string_view spelling) const;
  std::string_view operator[](Name name) const { return spellings_[name.index]; }
  // One more than the largest index so far.
  uint32_t size() const { return static_cast<uint32_t>(spellings_.size()); }

 private:
  struct Slot {
    uint32_t hash = 0;
    Name name;
  };

  size_t slot_of(std::string_view spelling, uint32_t hash) const;
  void grow();

  Arena arena_;
  std::vector<std::string_view> spellings_;
  std::vector<Slot> slots_;
};

}  // namespace sheen::glsl
