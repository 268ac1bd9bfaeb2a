#include "passes/raytracing/split/split_function.h"

#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/opt/passes.h"
#include "passes/raytracing/split/pieces.h"
#include "passes/raytracing/split/spills.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {

void rematerialize_derefs(Shader& shader, Id function) {
  const FlowGraph graph(shader, function);
  std::vector<Id> pending;
  for_each_in_function(shader, function, [&](Id user) {
    if (shader[user].has(Trait::Weak) || shader.op(user) == Op::Block) return;
    for (pending.assign(1, user); !pending.empty();) {
      const Id id = take_last(pending);
      for (Id& operand : shader[id].operands()) {
        if (shader.is_global(operand) || (!is_access_chain(shader.op(operand)) && !is_rebuilt(shader, operand)))
          continue;
        if (id == user && graph.node_of(operand) == graph.node_of(user)) continue;
        operand = Builder(shader, id).copy(operand);
        pending.push_back(operand);
      }
    }
  });
}

SplitFunction split_function(Shader& shader, Id function, uint32_t reserved, const WordAt& frame_word) {
  rematerialize_derefs(shader, function);
  PassContext context{shader};
  remove_dead_code(context, function);

  SplitFunction split{.pieces = {function}};
  for (const Id call : calls_in(shader, function))
    split.frames.push_back({.call = call, .words = reserved, .plain_words = reserved});
  if (split.frames.empty()) return split;

  Slots slots(split.frames.size() + 1, reserved);
  WordLayout layout(shader);
  move_to_words(shader, function, place_variables(shader, function, layout, slots, split.frames), Packing::Words,
                frame_word);
  const Structure structure(shader, function);
  const Demands demands(shader, function, structure, layout);
  const Spills spills(shader, function, layout, demands, slots, split.frames);
  split.words = slots.end();
  make_pieces({shader, structure, layout, demands, spills, frame_word}, split);
  return split;
}

}  // namespace sheen::rt
