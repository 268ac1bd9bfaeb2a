#include "passes/edit/repairs.h"

#include <vector>

#include "ir/walk.h"

namespace sheen {

void remove_orphans(Shader& shader) {
  SideTable<std::vector<Id>> users;
  std::vector<Id> orphans;
  const auto note = [&](Id id) {
    if (!is_ext_inst(shader.op(id))) return;
    for (const Id operand : shader[id].operands()) (shader[operand].removed() ? orphans : users[operand]).push_back(id);
  };
  for (const Id id : shader.globals) note(id);
  for_each_in_shader(shader, note);
  while (!orphans.empty()) {
    const Id id = take_last(orphans);
    if (shader[id].removed()) continue;
    shader.remove(id);
    orphans.insert(orphans.end(), users.get(id).begin(), users.get(id).end());
  }
}

}  // namespace sheen
