// Declarations that have qualifiers and nothing else, such as `layout(local_size_x = 64) in;`.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

void declare_shader_layout(Checker& checker, const WrittenQualifiers& written, Location location);

// Reports a mode that contradicts an earlier one.
void add_execution_mode(Checker& checker, const ShaderLayoutItem& item);

// After the last declaration: reports what the stage must say and has not.
void finish_shader_layout(Checker& checker);

}  // namespace sheen::glsl
