// A comma or a space may part two values, or lie within one: 1,5 and 1,000 and 1 000. Nothing here guesses which.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace sheen {

// What the values are read into.
struct RowContext {
  size_t fixed_values = 0;    // these come first
  size_t element_values = 0;  // of each element after them; 0 if there are none
  bool has_floats = false;    // in an element
};

struct AmbiguousNumber {
  size_t row = 0;
  std::string_view text;
};

// The first run of text that could be read in two ways. The rows have no comments.
std::optional<AmbiguousNumber> find_ambiguous_number(std::span<const std::string_view> rows, const RowContext& context);

}  // namespace sheen
