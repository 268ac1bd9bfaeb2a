// Edits of what a module declares that several passes share.
#pragma once

#include <array>
#include <vector>

#include "analysis/interface.h"
#include "ir/types.h"
#include "sheen/lowering.h"

namespace sheen {

// Three integer constants, which may await specialisation; or none.
std::array<Id, 3> workgroup_size(Shader& shader, Id entry_function);

// It joins the interfaces that list `like`, or all if there is none, where the SPIR-V version wants it listed.
Id add_global_variable(Shader& shader, Mode mode, Id type, Id initializer = {}, Id like = {});
// Moves the globals that one has come to refer to before it.
void hoist_operands(Shader& shader, Id global);
// A block that is one array of words; of a run-time length if that is 0.
Id word_block_type(Shader& shader, uint32_t length, spv::Decoration kind);
// Replaces a variable's initialiser with a Store: after a local variable, and else where each entry point starts.
// Returns the Stores.
std::vector<Id> store_initializer(Shader& shader, Id variable);

// Removes the access chains and casts of pointers that nothing uses.
bool remove_unused_derefs(Shader& shader, Id function);

}  // namespace sheen
