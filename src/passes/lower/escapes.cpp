#include "passes/lower/escapes.h"

#include "analysis/resources.h"
#include "ir/walk.h"

namespace sheen {

bool can_lower_access(const Shader& shader, ScalarCounts& counts, const Inst& access) {
  const Id type = held_type(shader, pointer_of(access));
  return type && !shader.contents(type).any(Content::Exotic | Content::Handle) && counts.can_unroll(type);
}

Escapes::Escapes(Shader& shader) {
  ScalarCounts counts(shader);
  SideTable<Id> roots;
  const auto root = [&](Id pointer) { return roots.get(pointer) ? roots.get(pointer) : pointer; };
  const auto note_use = [&](const Inst& user, size_t index) {
    const Id pointer = root(user.operand(index));
    const bool moves = index == 0 && (user.op == Op::Load || user.op == Op::Store);
    used[pointer] = true;
    if (user.has(Trait::Writes)) written[pointer] = true;
    if ((moves && can_lower_access(shader, counts, user)) || (index == 0 && derives_pointer(user.op))) return;
    escapes[pointer] = true;
    const bool is_followed = is_atomic(user.op) || compares_pointers(user.op) || is_exit(user.op) ||
                             user.op == Op::Block || user.op == Op::Select || user.op == Op::ArrayLength ||
                             (user.op == Op::Bitcast && !is_pointer(shader, user.type));
    if (!is_followed) modes |= mode_bit(shader, pointer);
  };
  for_each_in_shader(shader, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak)) return;
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      if (is_pointer_value(shader, inst.operand(index))) note_use(inst, index);
    }
    if (!is_pointer(shader, inst.type)) return;
    if (derives_pointer(inst.op)) roots[id] = root(inst.operand(0));
    const bool is_known = derives_pointer(inst.op) || inst.op == Op::Variable || inst.op == Op::Select ||
                          inst.op == Op::Param || inst.op == Op::Bitcast;
    if (!is_known || !held_type(shader, id)) modes |= mode_bit(shader, id);
  });
  for (const Id function : shader.functions) {
    for (const Id param : params_of(shader, body_of(shader, function))) {
      if (is_pointer_value(shader, param)) modes |= mode_bit(shader, param);
    }
  }
  for (const Id global : shader.globals) {
    if (shader.op(global) == Op::UntypedVariableKHR) modes |= mode_bit(shader, global);
    if (shader[global].removed() || shader[global].has(Trait::Weak)) continue;
    for (const Id operand : shader[global].operands()) {
      if (shader.op(operand) != Op::Variable) continue;
      escapes[operand] = true;
      modes |= mode_bit(shader, operand);
    }
  }
}

}  // namespace sheen
