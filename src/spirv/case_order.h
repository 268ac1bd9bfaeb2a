#pragma once

#include "ir/shader.h"

namespace sheen {

// Puts each case of a switch directly before the one that it falls into. Throws a CompileError if no order does that.
void order_cases(Shader& shader, Id switch_construct, const SideTable<Id>& falls_into);

}  // namespace sheen
