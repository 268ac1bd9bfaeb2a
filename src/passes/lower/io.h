#pragma once

#include "analysis/interface.h"
#include "sheen/lowering.h"

namespace sheen {

// Lowers the accesses to the inputs and outputs that have this kind of place.
bool lower_interface_accesses(Shader& shader, Modes chosen, InterfacePlace::Kind kind);

}  // namespace sheen
