// Edits of control flow that several passes share.
#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen {

// The exits at any depth in a block, or in a construct, that name `label`.
std::vector<Id> exits_in_block(Shader& shader, Id block, Id label);
std::vector<Id> exits_within(Shader& shader, Id construct, Id label);

// Whether nothing happens between the end of `construct` and an exit to `label`, or its end is never reached.
bool leads_straight_to(const Shader& shader, Id construct, Id label);

// Makes `exits`, which are inside `construct` and name `label`, leave only `construct`. An exit after it goes on to
// `label` for them, guarded by a flag unless the construct leads straight there. `own_exits` are those that name
// `construct` already; `exits` are added to them. Returns the exit after the construct.
Id reroute_exits(Shader& shader, Id construct, Id label, Ids exits, std::vector<Id>& own_exits);

// Moves a block's instructions before `position`, all but its terminator.
void inline_block(Shader& shader, Id block, Id position);

// Replaces a label's Params with these values.
void replace_params(Shader& shader, Id label, Ids values);

// For a Param that goes.
void erase_edge_value(Shader& shader, Id edge, size_t index);

// Removes everything from `first` to the end of its block, and returns the block.
Id truncate_block(Shader& shader, Id first);

// Puts `first` and the rest of the function's body in a scope, which `returns` then leave. Gives the one return after
// it.
Id gather_returns(Shader& shader, Id function, Id first, Ids returns);
// Replaces a scope with its body, whose terminator must be the only exit that names it.
void inline_scope(Shader& shader, Id scope);

// Turns a loop whose body does not repeat into a scope.
void loop_to_scope(Shader& shader, Id loop);

}  // namespace sheen
