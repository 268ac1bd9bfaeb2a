// The locations of inputs and outputs.
#pragma once

#include "glsl/check/checker.h"

namespace sheen::glsl {

// Once arrays have their sizes: numbers members and, on request, variables, and reports those that overlap.
void assign_locations(Checker& checker);

}  // namespace sheen::glsl
