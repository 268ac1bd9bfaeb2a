#pragma once

#include "glsl/check/checker.h"

namespace sheen::glsl {

// Checks each declaration in turn, and then the shader as a whole.
void check_translation_unit(Checker& checker);

}  // namespace sheen::glsl
