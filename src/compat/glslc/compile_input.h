#pragma once

#include "compat/glslc/command_line.h"

namespace sheen::glslc {

// Does what the command line asks for one of its inputs, and writes the files. It writes none for an input with errors.
Result compile_input(const CommandLine& line, const Input& input);

}  // namespace sheen::glslc
