// Declarations that add to what is built in: a size, a layout, `invariant`, or the choice of a block's members.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

// False if the name is not that of a built-in variable that can be declared again.
bool redeclare_builtin_variable(Checker& checker, const WrittenQualifiers& written,
                                const syntax::Declarator& declarator, const Type* type);
void redeclare_builtin_block(Checker& checker, const syntax::Block& block, const Structure& body);

// `invariant a, b;`, `precise a;` and `layout(constant_id = 1) gl_MaxDrawBuffers;`
void add_qualifiers(Checker& checker, const WrittenQualifiers& written, const syntax::Declarator& name);

}  // namespace sheen::glsl
