// Turns each CopyMemory into loads and stores, in loops if the value is large.
#include "ir/walk.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"

namespace sheen {

bool lower_var_copies(PassContext& context, Id function) {
  if (!context.analyses.inventory(function).holds(Op::CopyMemory)) return false;
  Shader& shader = context.shader;
  ScalarCounts counts(shader);
  return change_each(shader, function, [&](Id id) {
    const Inst& copy = shader[id];
    if (copy.op != Op::CopyMemory) return false;
    const Id type = held_type(shader, pointer_of(copy));
    if (!type || !held_type(shader, copy_source(copy)) || shader.contents(type).any(Content::Unsized)) return false;
    Math math(shader, id);
    emit_copy(math, counts, pointer_of(copy), copy_source(copy), access_operands(copy, false),
              access_operands(copy, true));
    shader.remove(id);
    return true;
  });
}

}  // namespace sheen
