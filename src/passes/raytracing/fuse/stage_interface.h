#pragma once

#include "passes/raytracing/fuse/machine.h"

namespace sheen::rt {

// Makes the machine's banks wide enough for every payload that the function passes.
void reserve_payloads(Machine& machine, Id function);

// Connects a flattened shader to the machine: its built-ins, payloads, attributes and record, and the ways in which it
// ends a ray. Only its calls and reports remain of ray tracing.
void lower_stage_interface(Machine& machine, RayStage stage, Id function);

}  // namespace sheen::rt
