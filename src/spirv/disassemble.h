#pragma once

#include <string>

#include "spirv/binary.h"

namespace sheen {

// SPIR-V assembly in the style of spirv-dis, for builds without SPIRV-Tools. Throws a CompileError for a module that
// is damaged, or newer than Sheen's grammar.
std::string disassemble(Words module);

}  // namespace sheen
