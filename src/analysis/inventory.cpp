#include "analysis/inventory.h"

#include "ir/walk.h"

namespace sheen {

Inventory::Inventory(const Shader& shader, Id function) : shader_(shader), first_unseen_(shader.id_bound()) {
  for_each_in_function(shader_, function, [&](Id id) { note(id); });
}

void Inventory::note(Id id) {
  const Inst& inst = shader_[id];
  if (inst.op == Op::Variable || inst.op == Op::CopyMemory || inst.has(Trait::Construct)) items_.push_back(id);
}

void Inventory::catch_up() {
  std::erase_if(items_, [&](Id id) { return shader_[id].removed(); });
  for (; first_unseen_ < shader_.id_bound(); ++first_unseen_) note(Id{first_unseen_});
}

}  // namespace sheen
