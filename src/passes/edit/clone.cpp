#include "passes/edit/clone.h"

#include <utility>

#include "ir/annotations.h"
#include "ir/walk.h"

namespace sheen {

void Cloner::clone_range(Id first, Id end, Id position) {
  first_copy_ = Id{shader_.id_bound()};
  for (Id id = first; id != end; id = shader_[id].next) {
    position_ = position;
    shader_.resolve_operands(shader_[id]);
    visit(id);
    if (!shader_[id].has(Trait::Construct)) continue;
    for (const Id block : blocks_of(shader_[id])) walk(shader_, block, *this);
  }
}

Id Cloner::copy_of(Id id) {
  const Inst& inst = shader_[id];
  const Id copy = shader_.create(inst.op, inst.type, inst.operands(), inst.literals(), inst.flags);
  shader_[copy].set_location(inst.location());
  copy_annotations(shader_, id, copy);
  map(id, copy);
  return copy;
}

void Cloner::visit(Id id) {
  const Id copy = copy_of(id);
  shader_.insert_before(position_, copy);
  if (shader_[id].has(Trait::Construct)) {
    // All blocks at once, since a case may name the next.
    for (const Id block : blocks_of(shader_[id])) shader_[copy_of(block)].set_owner(copy);
  }
  Novelty novelty = shader_[id].novelty();
  for (Id& operand : shader_[copy].operands()) {
    const Id original = std::exchange(operand, mapped(operand));
    // An argument, or a value of the last iteration.
    if (operand != original && operand < first_copy_) novelty = Novelty::Unseen;
  }
  shader_[copy].set_novelty(novelty);
}

void Cloner::enter_block(Id block) {
  position_ = mapped(block);
  for (size_t index = 0; const Id value : shader_[block].operands())
    shader_[position_].operand(index++) = mapped(value);
}

void Cloner::leave(Id construct) { position_ = shader_[mapped(construct)].next; }

size_t code_size(Shader& shader, Id block) {
  size_t size = 0;
  for_each_in_block(shader, block,
                    [&](Id id) { size += shader[id].has(Trait::Weak) || shader.op(id) == Op::Block ? 0 : 1; });
  return size;
}

bool is_larger_than(const Shader& shader, Id block, size_t limit) {
  size_t size = 0;
  for (SmallVector<Id> pending{block}; !pending.empty();) {
    for (const Id id : instructions_in(shader, take_last(pending))) {
      if (!shader[id].has(Trait::Weak) && ++size > limit) return true;
      if (shader[id].has(Trait::Construct)) pending.append(blocks_of(shader[id]));
    }
  }
  return false;
}

}  // namespace sheen
