#pragma once

#include <optional>

#include "glsl/compilation.h"
#include "glsl/parse/syntax.h"
#include "ir/shader.h"

namespace sheen::glsl {

// Checks a translation unit and, unless there has been an error, emits it.
std::optional<Shader> translate(const Compilation& compilation, const syntax::Unit& unit);

}  // namespace sheen::glsl
