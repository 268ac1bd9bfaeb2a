// Edits of a function's signature. A function with several results returns them in a struct.
#pragma once

#include <vector>

#include "ir/builder.h"
#include "support/small_vector.h"

namespace sheen {

std::vector<Id> returns_of(Shader& shader, Id function);
std::vector<Id> parameters_of(const Shader& shader, Id function);

// The type that carries results of these types: void, the only one, or a struct.
Id result_type_for(Shader& shader, Ids types);
// Gives a function this result type, and the types of the Params that it now has.
void update_signature(Shader& shader, Id function, Id result_type);
// Makes the return that the builder stands before return these values.
void set_results(Builder& builder, Id result_type, Ids values);
// Calls a function that has `result_count` results, and returns them.
SmallVector<Id> emit_call(Builder& builder, Id callee, Ids arguments, size_t result_count);

}  // namespace sheen
