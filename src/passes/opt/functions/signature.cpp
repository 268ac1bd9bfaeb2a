#include "passes/opt/functions/signature.h"

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {

std::vector<Id> returns_of(Shader& shader, Id function) {
  return find_in_function(shader, function, [&](Id id) { return is_return(shader.op(id)); });
}

std::vector<Id> parameters_of(const Shader& shader, Id function) {
  std::vector<Id> params;
  for (const Id param : params_of(shader, body_of(shader, function))) params.push_back(param);
  return params;
}

// The struct is interned, so that functions which were identical stay so.
Id result_type_for(Shader& shader, Ids types) {
  if (types.empty()) return void_type(shader);
  return types.size() == 1 ? types[0] : shader.intern(Op::TypeStruct, {}, types);
}

void update_signature(Shader& shader, Id function, Id result_type) {
  SmallVector<Id> types{result_type};
  for (const Id param : params_of(shader, body_of(shader, function))) types.push_back(shader.type_of(param));
  Inst& inst = shader[function];
  if (inst.type != result_type) inst.flags -= Flag::RelaxedPrecision;
  inst.type = result_type;
  function_type_of(inst) = shader.intern(Op::TypeFunction, {}, types);
}

void set_results(Builder& builder, Id result_type, Ids values) {
  Shader& shader = builder.shader();
  const Id exit = builder.position();
  shader[exit].op = values.empty() ? Op::Return : Op::ReturnValue;
  if (values.size() > 1) {
    shader.set_operands(exit, {builder.emit(Op::CompositeConstruct, result_type, values)});
  } else {
    shader.set_operands(exit, values);
  }
}

SmallVector<Id> emit_call(Builder& builder, Id callee, Ids arguments, size_t result_count) {
  const Inst& function = builder.shader()[callee];
  SmallVector<Id> operands{callee};
  operands.append(arguments);
  const Id call = builder.emit(Op::FunctionCall, function.type, operands, {}, function.flags & Flag::RelaxedPrecision);
  SmallVector<Id> results;
  for (uint32_t index = 0; index < result_count; ++index)
    results.push_back(result_count == 1 ? call : builder.extract(call, {index}));
  return results;
}

}  // namespace sheen
