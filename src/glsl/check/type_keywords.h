// The spellings of GLSL's own types. They are regular, so they are taken apart and put together, not listed.
#pragma once

#include "glsl/check/availability.h"
#include "glsl/check/types.h"

namespace sheen::glsl {

struct TypeKeyword {
  // Null for any other word. A type that takes parameters has none yet, and then `base` tells only the kind of number.
  const Type* type = nullptr;
  Availability availability = in_every_version;
  bool is_reserved = true;  // otherwise it is an ordinary name where it is not available
};

TypeKeyword read_type_keyword(TypeTable& types, std::string_view word);

}  // namespace sheen::glsl
