// Interface blocks and buffer references.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

void declare_block(Checker& checker, const syntax::Block& block);
// `layout(buffer_reference) buffer Node;`
void declare_reference_ahead(Checker& checker, const syntax::Declarator& name);

// Reports members that overlap or are misaligned, and a block that offsets cannot span.
void check_block_offsets(Checker& checker, const Type* block);

}  // namespace sheen::glsl
