#pragma once

#include <compare>
#include <cstdint>

namespace sheen::glsl {

// A token of the preprocessed source, by its number, so a later token has a greater Location. The SourceMap knows its
// file, line and macro expansions. Location{} is the shader as a whole.
struct Location {
  uint32_t index = 0;

  explicit constexpr operator bool() const { return index != 0; }
  constexpr auto operator<=>(const Location&) const = default;
};

// Where a token is spelled. Directives, which leave no tokens, have only this.
struct Place {
  uint32_t offset = 0;     // into the text of all inclusions, laid end to end; 0 for nowhere
  uint32_t expansion = 0;  // of the macro whose body holds the token; 0 for none
};

}  // namespace sheen::glsl
