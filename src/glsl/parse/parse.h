#pragma once

#include "glsl/compilation.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

// Reads the source map's tokens. It reports syntax errors and goes on, but may throw GiveUp.
syntax::Unit parse(const Compilation& compilation);

}  // namespace sheen::glsl
