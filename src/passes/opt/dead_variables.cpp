// Removes the private and shared variables that nothing reads, with the stores to them. Interface variables stay, since
// engines reflect by them, and remove_dead_code does the same for locals.
#include <vector>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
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

  std::vector<Id> writers;
  for_each_in_shader(shader, [&](Id id) {
    const Inst& user = shader[id];
    if (user.has(Trait::Weak)) return;
    for (size_t index = 0; index < user.operands().size(); ++index) {
      const Id root = root_of(shader, user.operand(index));
      if (!dead.get(root)) continue;
      if (only_writes_through(user, index)) {
        writers.push_back(id);
      } else {
        dead[root] = false;
      }
    }
  });

  std::erase_if(writers, [&](Id id) { return !dead.get(root_of(shader, pointer_of(shader[id]))); });
  std::erase_if(candidates, [&](Id variable) { return !dead.get(variable); });
  for (const Id id : writers) shader.remove(id);
  for (const Id variable : candidates) shader.remove(variable);
  return !candidates.empty();
}

}  // namespace sheen
