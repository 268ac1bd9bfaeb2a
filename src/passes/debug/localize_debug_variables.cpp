#include "passes/debug/debug_edits.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

constexpr size_t variable_operand = 7;  // of a DebugGlobalVariable
constexpr size_t shared_operands = 5;   // name, type, source, line and column
constexpr uint32_t flag_is_local = 1 << 2;

}  // namespace

void localize_debug_variables(Shader& shader, Id function) {
  SideTable<bool> is_declared;
  Id definition;
  for (const Id id : instructions_in(shader, body_of(shader, function))) {
    is_declared[id] = shader.op(id) == Op::Variable;
    if (shader.op(id) == Op::DebugFunctionDefinition) definition = id;
  }
  if (!definition) return;
  const Id scope = shader[definition].operand(0);
  Builder builder(shader, shader[definition].next);
  builder.set_location(shader.add_location({.scope = scope}));
  Id expression;
  for (size_t index = 0, count = shader.globals.size(); index < count; ++index) {
    const Inst& global = shader[shader.globals[index]];
    if (global.op != Op::DebugGlobalVariable) continue;
    const Id variable = shader.resolve(global.operand(variable_operand));
    if (!is_declared.get(variable)) continue;
    SmallVector<Id> operands(global.operands().first(shared_operands));
    operands.append(Ids{scope, uint_constant(shader, flag_is_local)});
    if (!expression) expression = shader.add_global(Op::DebugExpression, global.type);
    builder.emit(Op::DebugDeclare, global.type,
                 {shader.add_global(Op::DebugLocalVariable, global.type, operands), variable, expression});
  }
}

}  // namespace sheen
