#pragma once

#include "ir/shader.h"

namespace sheen {

// Removes names, sources, lines and debug information. Debug printf is an effect, and stays.
bool strip_debug(Shader& shader);

}  // namespace sheen
