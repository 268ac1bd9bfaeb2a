#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace sheen {

// A handle to an instruction of a Shader: a type, constant, variable, function, block or value. Id{} is "none".
struct Id {
  uint32_t index = 0;

  explicit constexpr operator bool() const { return index != 0; }
  constexpr auto operator<=>(const Id&) const = default;
};

// A span for parameters: it also accepts a braced list, which lives until the call returns.
template <class T>
class ListView : public std::span<const T> {
 public:
  using std::span<const T>::span;
  constexpr ListView(std::span<const T> items) : std::span<const T>(items) {}
  constexpr ListView(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
};

using Ids = ListView<Id>;
using Words = ListView<uint32_t>;

// One key for a hash map from two handles.
constexpr uint64_t pair_key(Id first, Id second) { return uint64_t{first.index} << 32 | second.index; }

}  // namespace sheen
