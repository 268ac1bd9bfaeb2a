#pragma once

#include <string_view>

#include "ir/shader.h"

namespace sheen {

// parse_sir, with its errors as LocatedErrors.
Shader parse_sir_file(std::string_view text);

}  // namespace sheen
