#pragma once

#include "ir/shader.h"

namespace sheen {

// Whether a call passes a pointer of another storage class where its callee expects a Function pointer, as DXC does.
bool has_mismatched_pointer(const Shader& shader, const Inst& call);

// Gives each such call a copy of its callee that takes what it is passed, so that no pass meets a false mode.
void match_pointer_arguments(Shader& shader);

}  // namespace sheen
