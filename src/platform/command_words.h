#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sheen {

enum class Quoting : uint8_t {
  Gcc,      // single and double quotes, and a backslash escapes anything
  Windows,  // double quotes, and backslashes are special only before one
};

// The words of a command line or a response file.
std::vector<std::string> command_words(std::string_view text, Quoting quoting);

}  // namespace sheen
