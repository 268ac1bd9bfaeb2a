#pragma once

#include <cstdint>
#include <string>

namespace sheen {

enum class Severity : uint8_t { Error, Warning };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;     // empty if the options are at fault
  uint32_t line = 0;    // from 1; 0 where the input is not text
  uint32_t column = 0;  // likewise, in bytes
  std::string message;
  std::string excerpt;  // the source line or instruction at fault, if known
};

// "file:line:column: error: message", then the excerpt. Ends in a newline and holds no control characters.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace sheen
