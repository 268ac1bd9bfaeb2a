#include "analysis/continue_scope.h"

#include <algorithm>

#include "ir/control_flow.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

// Whether control that enters `construct` always comes out at its end. It gives up on loops, which keeps a nest linear.
bool always_completes(const Shader& shader, Id construct) {
  constexpr size_t most_constructs = 64;
  SmallVector<Id> inside{construct};
  for (size_t index = 0; index < inside.size(); ++index) {
    if (shader.op(inside[index]) == Op::Loop || inside.size() > most_constructs) return false;
    for (const Id block : blocks_of(shader[inside[index]])) {
      for (const Id id : instructions_in(shader, block)) {
        const Inst& inst = shader[id];
        if (inst.has(Trait::Construct)) inside.push_back(id);
        const bool leaves = is_exit(inst.op)
                                ? std::ranges::find(inside, construct_of(shader, exit_label(inst))) == inside.end()
                                : inst.has(Trait::Terminator);
        if (leaves) return false;
      }
    }
  }
  return true;
}

}  // namespace

bool loop_repeats(const Shader& shader, Id loop) {
  const Id body = body_of(shader, loop);
  const Inst& terminator = shader[terminator_of(shader, body)];
  return terminator.op == Op::Exit && exit_label(terminator) == body;
}

Id counter_step_of(const Shader& shader, Id loop) {
  if (!loop_repeats(shader, loop)) return {};
  const Id store = previous_code(shader, terminator_of(shader, body_of(shader, loop)));
  if (shader.op(store) != Op::Store) return {};
  const Id counter = shader.resolve(pointer_of(shader[store]));
  const Id step = previous_code(shader, store);
  if (shader.op(counter) != Op::Variable || shader.is_global(counter) || !shader[step].has(Trait::Componentwise) ||
      shader[step].has(Trait::Convergent) || step != shader.resolve(stored_value(shader[store])))
    return {};
  const Id load = previous_code(shader, step);
  return shader.op(load) == Op::Load && shader.resolve(pointer_of(shader[load])) == counter ? load : Id{};
}

Id continue_scope_of(const Shader& shader, Id loop) {
  if (!loop_repeats(shader, loop)) return {};
  const Id body = body_of(shader, loop);
  const Id back_edge = terminator_of(shader, body);
  for (Id id = shader[back_edge].prev; id != body; id = shader[id].prev) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Scope && scope_kind(inst) == ScopeKind::Continue) return id;
    if (inst.has(Trait::Construct) && !always_completes(shader, id)) break;
    if (is_conditional_exit(inst.op) && (exit_label(inst) != loop || next_code(shader, id) != back_edge)) break;
  }
  return {};
}

}  // namespace sheen
