// What splitting and fusing both do to one shader of a ray-tracing pipeline.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "ir/types.h"

namespace sheen::rt {

using Model = spv::ExecutionModel;
using Optimiser = std::function<void(Shader&)>;

// The ray-tracing entry point of that name, or without a name the only one. Throws a CompileError if there is none, or
// if the shader needs an extension of ray tracing that Sheen cannot lower.
Id find_stage(const Shader& shader, std::string_view name);

inline bool is_shader_call(Op op) { return op == Op::TraceRayKHR || op == Op::ExecuteCallableKHR; }
inline Id payload_of(const Inst& call) { return call.operands().back(); }
// In program order.
std::vector<Id> calls_in(Shader& shader, Id function);

inline bool is_outgoing(Mode mode) { return mode == Mode::RayPayloadKHR || mode == Mode::CallableDataKHR; }
inline bool is_incoming(Mode mode) {
  return mode == Mode::IncomingRayPayloadKHR || mode == Mode::IncomingCallableDataKHR;
}
// Whether it describes the current ray or hit, and so is gone once the shader has made a call.
bool describes_ray(spv::BuiltIn built_in);

// The global variables that a function names.
std::vector<Id> variables_used(Shader& shader, Id function);
// Gives the function a local variable in place of each of these global ones, except where a call passes it. Returns the
// locals by their globals.
SideTable<Id> make_local(Shader& shader, Id function, Ids variables);

// Inlines everything into the only entry point, whose function it returns, and makes local what each invocation has
// for itself: private variables, and outgoing payloads, which are copied out before a call and back after it.
Id flatten_stage(Shader& shader);

// `variables` are all the global ones that it uses.
Id make_entry_point(Shader& shader, Model model, std::string_view name, Id function, Ids variables);
// Around a block that starts with a Param for each parameter.
Id add_function(Shader& shader, Id result, Ids parameters, Id body);

// Promotes variables, simplifies and removes dead code, but moves nothing.
void clean_up(Shader& shader, Id function);

}  // namespace sheen::rt
