// Replaces arithmetic on known constants by its result.
#include "ir/eval/constant.h"
#include "passes/opt/rewriter.h"

namespace sheen {

Id fold_constants(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  const Inst& inst = shader[id];
  if (any_id(inst.operands(), [&](Id operand) { return !shader[operand].has(Trait::Constant); })) return {};
  return evaluate_constant(shader, inst.op, inst.type, inst.operands(), inst.flags);
}

}  // namespace sheen
