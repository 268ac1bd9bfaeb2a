#pragma once

#include "ir/walk.h"

namespace sheen {

// Calls `action(user, operand, variable)` for each operand in a function that is one of some variables, or an access
// chain that starts at one. `variable_of` maps each of those variables to itself, and gains the chains.
template <class Action>
void for_each_variable_use(Shader& shader, Id function, SideTable<Id>& variable_of, Action action) {
  const auto is_wanted = [&](Id operand) { return static_cast<bool>(variable_of.get(operand)); };
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& user = shader[id];
    if (!any_id(user.operands(), is_wanted) || user.has(Trait::Weak)) return;
    if (is_access_chain(user.op)) variable_of[id] = variable_of.get(base_of(user));
    for (size_t index = 0; index < user.operands().size(); ++index) {
      if (const Id variable = variable_of.get(user.operand(index))) action(id, index, variable);
    }
  });
}

}  // namespace sheen
