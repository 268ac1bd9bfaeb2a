// Legalisation (docs/reference/optimisation.md). HLSL front ends treat resources as ordinary values, and leave it to
// the optimiser to trace each use back to its descriptor. Inlining and promotion do most of that; these do the rest.
#pragma once

#include <vector>

#include "passes/edit/pass_context.h"

namespace sheen {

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
