// The .sir text form (docs/sir.md).
#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"

namespace sheen {

// Operands must be up to date (resolve_all_operands).
std::string print_sir(const Shader& shader);

// Parses and verifies. Throws a CompileError that starts with "LINE:COLUMN: ".
Shader parse_sir(std::string_view text);

}  // namespace sheen
