// The two ways to carry out the calls of a fused pipeline.
#pragma once

#include "passes/raytracing/fuse/machine.h"

namespace sheen::rt {

// A shader of the pipeline, connected to the machine.
struct LinkedShader {
  std::string name;
  RayStage stage = RayGeneration;
  Id function;  // none if no group uses it
};

// Whether calls nest no deeper than is known now, and a copy of every callee at each call stays within the budget.
bool can_inline(Shader& shader, std::span<const LinkedShader> shaders, const FuseSettings& settings);

// Each emits the code that runs the ray generation shader of the machine's group, and all that it calls.
void schedule_inline(Machine& machine, Code& code, std::span<const LinkedShader> shaders, const FuseSettings& settings);
// Returns the size of the stack in bytes.
uint32_t schedule_on_stack(Machine& machine, Code& code, std::span<const LinkedShader> shaders,
                           const FuseSettings& settings);

}  // namespace sheen::rt
