#pragma once

#include <span>

namespace sheen::cli {

// The first thing that main() does, where an exception is caught. Returns the words of the command line, from the
// program's name on, with each @FILE replaced by the words of that file. They last as long as the program.
std::span<char*> start_program(int count, char** words);

}  // namespace sheen::cli
