// Which layout qualifiers a variable, a block or a member may have, and which it must.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

void check_layout_of_global(Checker& checker, const WrittenQualifiers& written, const Variable& variable);
void check_layout_of_member(Checker& checker, const WrittenQualifiers& written, const Qualifiers& block,
                            const Type* type);
void check_image_format(Checker& checker, const Variable& image);

}  // namespace sheen::glsl
