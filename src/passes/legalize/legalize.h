// Legalisation (docs/reference/optimisation.md). HLSL front ends treat resources as ordinary values, and leave it to
// the optimiser to trace each use back to its descriptor. Inlining and promotion do most of that; these do the rest.
#pragma once

#include <vector>

#include "passes/edit/pass_context.h"
#include "support/error.h"

namespace sheen {

// An image, sampler or acceleration structure, or an aggregate with one inside.
bool holds_resource(const Shader& shader, Id type);
// Whether a value of this type has to be traced to its variable wherever it is used.
bool must_be_traced(const Shader& shader, Id type);

// Whether an instruction or global is something that legalisation should get rid of.
bool is_illegal(const Shader& shader, Id id);
// OpenGL allows arrays of arrays of descriptors.
bool needs_legalization(Shader& shader, bool for_opengl = false);

class IllegalShaderError : public CompileError {
 public:
  using CompileError::CompileError;
};
// Throws an IllegalShaderError that names the variable, unless the shader can be written as valid SPIR-V.
void require_legal(Shader& shader, bool for_opengl = false);

// The operand that holds an image instruction's Offset or ConstOffset, or 0.
size_t offset_operand(const Shader& shader, const Inst& inst);
// A descriptor that is a struct with resources in it.
bool is_resource_struct(const Shader& shader, Id variable);
// glslang leaves out the layout of the counters that it passes along with structured buffers.
bool is_counter_without_layout(const Shader& shader, Id variable);
bool is_nested_descriptor_array(const Shader& shader, Id variable);
bool declares_interlock(const Shader& shader);

// The stores to local variables that come first, fill all of one, and are followed only by reads of it.
std::vector<Id> find_sole_stores(Shader& shader, Id function);
// Replaces inputs that lie as the elements of an array would with that array, and returns it; or else none.
Id join_inputs(Shader& shader, Ids inputs);

bool flatten_descriptors(PassContext& context);
bool place_interlocks(PassContext& context);
bool trace_interpolants(PassContext& context, Id function);
bool repair_descriptors(PassContext& context);
bool trace_resources(PassContext& context);
bool trace_params(PassContext& context, Id function);
bool demand_inlining(PassContext& context);
bool demand_unrolling(PassContext& context, Id function);
bool index_by_switch(PassContext& context, Id function);

}  // namespace sheen
