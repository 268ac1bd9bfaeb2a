#include "api/editing/cross_references.h"

#include <algorithm>

#include "ir/placement.h"
#include "ir/walk.h"

namespace sheen {

Id CrossReferences::block_of(const Shader& shader, Id instruction) {
  Id end = instruction;
  while (end && !shader[end].removed() && shader.op(end) != Op::Block && !blocks_.get(end)) end = shader[end].next;
  const Id block = shader.op(end) == Op::Block ? end : blocks_.get(end);
  for (Id id = instruction; id != end; id = shader[id].next) blocks_[id] = block;
  return block;
}

Id CrossReferences::parent_of(const Shader& shader, Id id) {
  if (shader[id].removed()) return {};
  return shader.op(id) == Op::Block ? shader[id].owner() : block_of(shader, id);
}

Id CrossReferences::function_of(const Shader& shader, Id id) {
  while (id && shader.op(id) != Op::Function) id = parent_of(shader, id);
  return id;
}

bool CrossReferences::is_within(const Shader& shader, Id id, Id owner) {
  while (id && id != owner) id = parent_of(shader, id);
  return id == owner;
}

void CrossReferences::note_use(Id user, Id value) {
  if (seen_ids_ != 0) candidates_[value].push_back(user);
}

void CrossReferences::note_replacement(Id old, Id by) {
  if (seen_ids_ == 0) return;
  std::vector<Id> moved = std::exchange(candidates_[old], {});
  std::vector<Id>& kept = candidates_[by];
  if (moved.size() > kept.size()) moved.swap(kept);
  kept.insert(kept.end(), moved.begin(), moved.end());
}

void CrossReferences::note_uses(Shader& shader, Id user) {
  const Inst& inst = shader[user];
  const Placement place = placement_of(inst.op);
  if (inst.removed() || inst.has(Trait::Weak) ||
      (place != Placement::Code && place != Placement::Globals && place != Placement::GlobalsOrCode))
    return;
  for (const Id operand : inst.operands()) candidates_[shader.resolve(operand)].push_back(user);
}

// Ids count up, so what has been built since the last question is easy to find.
void CrossReferences::catch_up(Shader& shader) {
  if (seen_ids_ == 0) {
    for (const Id global : shader.globals) note_uses(shader, global);
    for_each_in_shader(shader, [&](Id id) { note_uses(shader, id); });
  } else {
    for (Id id{seen_ids_}; id.index < shader.id_bound(); ++id.index) note_uses(shader, id);
  }
  seen_ids_ = shader.id_bound();
}

std::vector<Id> CrossReferences::users_of(Shader& shader, Id value) {
  catch_up(shader);
  std::vector<Id>& users = candidates_[value];
  std::ranges::sort(users);
  users.erase(std::unique(users.begin(), users.end()), users.end());
  std::erase_if(users, [&](Id user) {
    if (shader[user].removed()) return true;
    shader.resolve_operands(shader[user]);
    return std::ranges::count(shader[user].operands(), value) == 0;
  });
  // Code inside a removed construct stays a candidate, since it may yet be moved out.
  std::vector<Id> present = users;
  std::erase_if(present, [&](Id user) { return !shader.is_global(user) && !function_of(shader, user); });
  return present;
}

}  // namespace sheen
