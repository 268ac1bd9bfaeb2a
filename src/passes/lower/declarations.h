// Questions about variables, and the module-level edits that several lowerings make.
#pragma once

#include <array>
#include <vector>

#include "analysis/interface.h"
#include "ir/types.h"
#include "sheen/lowering.h"

namespace sheen {

inline Id held_type(const Shader& shader, Id pointer) { return pointee_type(shader, shader.type_of(pointer)); }
// The one member of Modes that a variable, or a pointer of unknown origin, belongs to.
Modes mode_bit(const Shader& shader, Id root);
std::vector<Id> global_variables(const Shader& shader, Modes chosen);

inline bool is_interpolation(Op op) { return op >= Op::InterpolateAtCentroid && op <= Op::InterpolateAtOffset; }

bool is_built_in(const Shader& shader, Id id, spv::BuiltIn built_in);
// Three integer constants, which may await specialisation; or none.
std::array<Id, 3> workgroup_size(Shader& shader, Id entry_function);

// Without duplicates.
std::vector<Id> entry_functions(const Shader& shader);
Id start_of(const Shader& shader, Id function);
bool lists_variable(const Inst& entry_point, Id variable);

// It joins the interfaces that list `like`, or all if there is none, where the SPIR-V version wants it listed.
Id add_global_variable(Shader& shader, Mode mode, Id type, Id initializer = {}, Id like = {});
// Replaces a variable's initialiser with a Store: after a local variable, and else where each entry point starts.
// Returns the Stores.
std::vector<Id> store_initializer(Shader& shader, Id variable);

// Removes the access chains and casts of pointers that nothing uses.
bool remove_unused_derefs(Shader& shader, Id function);

bool add_capability(Shader& shader, spv::Capability capability);

}  // namespace sheen
