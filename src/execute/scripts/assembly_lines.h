#pragma once

#include <string>
#include <string_view>

namespace sheen::script {

// SPIR-V assembly in which each instruction of a function has an OpLine that names its own line of the file `path`, so
// that a fault can point there. Every line keeps its number. Assembly that has lines already is left alone.
std::string with_own_lines(std::string_view path, std::string_view assembly);

}  // namespace sheen::script
