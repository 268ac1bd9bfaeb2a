#pragma once

#include <algorithm>

#include "ir/shader.h"

namespace sheen {

// Whether a decoration names something that a pass removed, as CounterBuffer may. No pass has to look for these: the
// verifier lets them be, and the writer and the printer leave them out.
inline bool is_stale(const Shader& shader, const Inst& annotation) {
  return std::ranges::any_of(annotation.operands().subspan(1), [&](Id id) { return shader[id].removed(); });
}

}  // namespace sheen
