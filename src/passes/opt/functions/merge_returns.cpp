// Gives a function one return: its code moves into a scope, and each return becomes an exit from that.
#include "ir/types.h"
#include "passes/edit/reroute.h"
#include "passes/opt/functions/signature.h"
#include "passes/opt/passes.h"

namespace sheen {

bool merge_returns(PassContext& context, Id function) {
  Shader& shader = context.shader;
  const std::vector<Id> returns = returns_of(shader, function);
  if (returns.size() < 2 || !type_allows(shader, shader.type_of(function), TypeUse::Merge)) return false;
  Id first = next_code(shader, body_of(shader, function));
  while (shader.op(first) == Op::Variable) first = next_code(shader, first);
  gather_returns(shader, function, first, returns);
  return true;
}

}  // namespace sheen
