// The parts of lower-std450. Each gives none for an op that is not its own.
#pragma once

#include "passes/edit/math.h"

namespace sheen {

// Exponentials, logarithms, and the trigonometric and hyperbolic functions.
Id lower_transcendental(Math& math, const Inst& inst);
// Packing, and taking floats apart.
Id lower_bit_function(Math& math, const Inst& inst);

}  // namespace sheen
