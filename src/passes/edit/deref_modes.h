#pragma once

#include "ir/shader.h"

namespace sheen {

// Gives every deref the mode of the variable that it starts from. Whatever changes a variable's mode calls this.
bool fixup_deref_modes(Shader& shader);
bool fixup_deref_modes(Shader& shader, Id function);

}  // namespace sheen
