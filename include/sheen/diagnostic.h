#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheen {

enum class Severity : uint8_t { Error, Warning };

// More about a diagnostic: a macro or #include that led there, an earlier declaration, a candidate for a call.
struct Note {
  std::string file;  // empty if it has no place
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;
  std::string message;
  std::string excerpt;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;     // empty if the options are at fault
  uint32_t line = 0;    // from 1; 0 where the input is not text
  uint32_t column = 0;  // likewise, in bytes
  std::string message;
  std::string excerpt;  // the source line or instruction at fault, if known
  uint32_t length = 0;  // of the text at fault, in bytes from `column`; 0 if unknown
  std::vector<Note> notes;
};

// "file:line:column: error: message", then the excerpt and the notes. Ends in a newline and holds no control
// characters.
std::string to_string(const Diagnostic& diagnostic);
// The same, with a terminal's escape sequences for colour.
std::string to_colored_string(const Diagnostic& diagnostic);

}  // namespace sheen
