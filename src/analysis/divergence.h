#pragma once

#include "ir/shader.h"

namespace sheen {

// Which values may differ between the invocations of a subgroup that compute them together. It holds for a construct
// if invocations that enter it together may leave it by different exits, or in different iterations.
SideTable<bool> find_divergent(Shader& shader, Id function);

}  // namespace sheen
