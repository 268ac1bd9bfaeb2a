// Generates SPIR-V assembly with the control flow that GLSL cannot express. The tree's text is assembly in which r0, r1
// and so on are registers that may be assigned again and again, so that any statement can be taken out.
#pragma once

#include "random/program.h"

namespace sheen::test {

// With `crossing_arms`, one arm of an if may fall into the other, and the two may meet before their merge block.
Node generate_flow(uint64_t seed, bool crossing_arms);

// Real assembly for the rendered tree: with phis in place of registers, and without code that nothing reaches.
std::string flow_to_assembly(const std::string& text);

}  // namespace sheen::test
