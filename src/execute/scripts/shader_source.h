// Shaders that stand inside a script, padded so that messages give the script's lines.
#pragma once

#include "execute/scripts/script.h"

namespace sheen::script {

// `content` starts on line `first_line` of the file `path`.
void set_source_text(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line);
// The same for a module written as bytes in hexadecimal.
void set_source_hex(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line);

}  // namespace sheen::script
