#pragma once

#include <string>

namespace sheen::spirv_opt {

// spirv-opt also reads a module that is written in hex, between commas or blanks: as words ("0x07230203"), as bytes
// ("0x03") or as bare pairs of digits. This gives its bytes, and any other input as it is.
std::string decode_if_hex(std::string input);

}  // namespace sheen::spirv_opt
