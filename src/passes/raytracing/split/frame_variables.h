#pragma once

#include "passes/raytracing/split/slots.h"
#include "passes/raytracing/split/split_function.h"

namespace sheen::rt {

// Finds the local variables that hold something across a call, such as arrays that are indexed at run time, and gives
// them a home in the frame. Adds them to the frames of those calls.
std::vector<WordHome> place_variables(Shader& shader, Id function, WordLayout& layout, Slots& slots,
                                      std::span<Frame> frames);

// Throws a CompileError unless a value or variable of this type can be kept across the call.
void require_storable(const Shader& shader, WordLayout& layout, Id holder, Id type, Id call);

}  // namespace sheen::rt
