// What the compilers' drop-ins write.
#pragma once

#include <span>

#include "platform/files.h"

namespace sheen {

// "0x07230203,0x00010000,...", with `line_break` after the comma that ends each line.
std::string hex_words(std::string_view module, size_t words_per_line, std::string_view line_break);

// All of them or none. Throws a LocatedError if one is among the inputs.
void write_sparing_inputs(const std::vector<FileContents>& files, std::span<const std::string> inputs);

}  // namespace sheen
