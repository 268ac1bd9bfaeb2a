// Removes the private and shared variables that nothing reads, with the stores to them. Interface variables stay, since
// engines reflect by them, and remove_dead_code does the same for locals.
#include <vector>

#include "analysis/memory.h"
#include "analysis/variable_uses.h"
#include "ir/annotations.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

bool only_writes_through(const Inst& user, size_t operand) {
  return operand == 0 && (is_access_chain(user.op) || (user.op == Op::Store && is_plain_access(user)));
}

}  // namespace

bool remove_dead_variables(PassContext& context) {
  Shader& shader = context.shader;
  MemoryModel memory(shader);
  SideTable<bool> dead;
  std::vector<Id> candidates;
  for (const Id global : shader.globals) {
    if (shader.op(global) != Op::Variable) continue;
    if (mode_of(shader, global) != Mode::Private && mode_of(shader, global) != Mode::Workgroup) continue;
    dead[global] = memory.root(global).distinct && !memory.root(global).is_volatile && !is_linked(shader, global);
    candidates.push_back(global);
  }
  if (candidates.empty()) return false;
  // In a loop of its own, since an ExtInst may come before the variable that it names.
  for (const Id global : shader.globals) {
    if (shader.op(global) != Op::Variable && !is_ext_inst(shader.op(global))) continue;
    for (const Id operand : shader[global].operands()) dead[operand] = false;
  }

  SideTable<Id> variable_of;
  for (const Id variable : candidates) variable_of[variable] = variable;
  std::vector<Id> writers;
  for (const Id function : shader.functions) {
    for_each_variable_use(shader, function, variable_of, [&](Id user, size_t operand, Id variable) {
      if (only_writes_through(shader[user], operand)) {
        writers.push_back(user);
      } else {
        dead[variable] = false;
      }
    });
  }

  std::erase_if(writers, [&](Id id) { return !dead.get(variable_of.get(pointer_of(shader[id]))); });
  std::erase_if(candidates, [&](Id variable) { return !dead.get(variable); });
  for (const Id id : writers) shader.remove(id);
  for (const Id variable : candidates) shader.remove(variable);
  return !candidates.empty();
}

}  // namespace sheen
