// Gives a function one return: its code moves into a scope, and each return becomes an exit from that.
#include "ir/builder.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {

bool merge_returns(PassContext& context, Id function) {
  Shader& shader = context.shader;
  std::vector<Id> returns;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader.op(id) == Op::Return || shader.op(id) == Op::ReturnValue) returns.push_back(id);
  });
  if (returns.size() < 2) return false;
  const Id type = shader.op(returns[0]) == Op::ReturnValue ? shader.type_of(shader[returns[0]].operand(0)) : Id{};
  if (type && !type_allows(shader, type, TypeUse::Merge)) return false;

  const Id body = body_of(shader, function);
  const Id last = terminator_of(shader, body);
  Id first = next_code(shader, body);
  while (shader.op(first) == Op::Variable) first = next_code(shader, first);
  Builder builder(shader, body);
  const Id scope = builder.make_scope();
  shader.move_before(body_of(shader, scope), first, last);
  if (type) {
    builder.emit(Op::ReturnValue, {}, {builder.param(type)});
  } else {
    builder.emit(Op::Return);
  }
  for (const Id id : returns) {
    Builder(shader, id).exit(scope, shader[id].operands());
    shader.remove(id);
  }
  return true;
}

}  // namespace sheen
