// The running program and its surroundings. For programs, not libraries.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace sheen {

// Returns the words of the command line in UTF-8, with wildcards expanded where no shell does that. From then on the
// standard streams carry bytes unchanged, and a limit on file size is an error like a full disk.
std::vector<std::string> prepare_process(int count, char** words);

bool is_terminal(std::FILE* stream);
// For colours, and for erasing a line.
bool takes_escape_codes(std::FILE* stream);

}  // namespace sheen
