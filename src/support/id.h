#pragma once

#include <algorithm>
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

// Whether `matches` holds for one of the ids. It may be asked twice about one, so it should be cheap and change
// nothing. A loop would end after one, two or three rounds at random, and a processor's wrong guesses cost more than
// the tests.
template <class Predicate>
[[gnu::always_inline]] inline bool any_id(std::span<const Id> ids, Predicate matches) {
  if (ids.empty()) return false;
  if (ids.size() > 3) return std::ranges::any_of(ids, matches);
  return (int{matches(ids.front())} | int{matches(ids[ids.size() / 2])} | int{matches(ids.back())}) != 0;
}

// Copies a list that seldom has more than three items, likewise without a loop.
template <class T>
[[gnu::always_inline]] inline void copy_short(ListView<T> items, T* to) {
  if (items.empty()) return;
  to[0] = items.front();
  to[items.size() / 2] = items[items.size() / 2];
  to[items.size() - 1] = items.back();
  if (items.size() > 3) std::copy(items.begin(), items.end(), to);
}

using Ids = ListView<Id>;
using Words = ListView<uint32_t>;

// One key for a hash map from two handles.
constexpr uint64_t pair_key(Id first, Id second) { return uint64_t{first.index} << 32 | second.index; }

}  // namespace sheen
