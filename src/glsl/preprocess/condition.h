#pragma once

#include <optional>
#include <span>

#include "glsl/messages.h"
#include "glsl/token.h"

namespace sheen::glsl {

// Takes the integer expression of an #if or #line off the front of `tokens`, which end with an End and in which macros
// and `defined` are replaced. Gives nothing after an error. GLSL ES does not take an undefined name for 0.
std::optional<int32_t> take_directive_expression(std::span<const Token>& tokens, bool es, const Names& names,
                                                 Messages& messages);

}  // namespace sheen::glsl
