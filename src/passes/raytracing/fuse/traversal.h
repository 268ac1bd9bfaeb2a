// What a driver does for a call, written with a ray query.
#pragma once

#include "passes/raytracing/fuse/scene.h"

namespace sheen::rt {

// The function that runs a shader of the pipeline.
using FunctionOf = std::function<Id(uint32_t shader)>;

// Puts the arguments of a call in the machine's registers. The result is empty unless it is a trace.
PassedScene pass_arguments(Machine& machine, Code& code, const Inst& call);

// Finds the closest hit, running intersection and any-hit shaders on the way, and then runs the closest-hit or miss
// shader. `may_hit` is false if the ray is known to skip the former.
void emit_trace(Machine& machine, Code& code, const PassedScene& scene, bool may_hit, const FunctionOf& function_of);
void emit_callable(Machine& machine, Code& code, const FunctionOf& function_of);

// Replaces the reports of an intersection shader with the tests and the any-hit shaders that decide on them.
void lower_reports(Machine& machine, Id function, const FunctionOf& function_of);

}  // namespace sheen::rt
