#include "passes/edit/repairs.h"

#include <ankerl/unordered_dense.h>

#include "ir/annotations.h"
#include "ir/check/verify.h"
#include "ir/walk.h"
#include "passes/edit/clone.h"
#include "passes/edit/stale_types.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr size_t most_copies = 1024;

Id signature_for(Shader& shader, const Inst& call) {
  SmallVector<Id> types(shader[function_type_of(shader[callee_of(call)])].operands());
  for (size_t index = 1; index < types.size(); ++index) {
    const Id given = shader.type_of(call.operand(index));
    if (is_stale_type(shader, types[index], given)) types[index] = given;
  }
  return shader.intern(Op::TypeFunction, {}, types);
}

Id copy_with_signature(Shader& shader, Id original, Id signature) {
  const Id body = shader.create(Op::Block);
  const Id function = shader.create(Op::Function, shader.type_of(original), {signature, body},
                                    shader[original].literals(), shader[original].flags);
  shader[body].set_owner(function);
  copy_name(shader, original, function);
  const Id source = body_of(shader, original);
  Cloner(shader).clone_range(shader[source].next, source, body);
  for (size_t index = 1; const Id param : params_of(shader, body))
    shader[param].type = shader[signature].operand(index++);
  for (const Id id : instructions_in(shader, body)) {
    if (shader.op(id) == Op::DebugFunctionDefinition) shader.remove(id);
  }
  shader.functions.push_back(function);
  return function;
}

}  // namespace

bool has_mismatched_pointer(const Shader& shader, const Inst& call) {
  if (call.op != Op::FunctionCall || shader.op(callee_of(call)) != Op::Function) return false;
  const std::span<const Id> types = shader[function_type_of(shader[callee_of(call)])].operands();
  if (types.size() != call.operands().size()) return false;
  for (size_t index = 1; index < types.size(); ++index) {
    if (is_stale_type(shader, types[index], shader.type_of(call.operand(index)))) return true;
  }
  return false;
}

void match_pointer_arguments(Shader& shader) {
  ankerl::unordered_dense::map<uint64_t, Id> copies;  // by callee and signature
  // The list grows meanwhile.
  for (size_t index = 0; index < shader.functions.size(); ++index) {  // NOLINT(modernize-loop-convert)
    follow_types_in(shader, shader.functions[index]);
    for_each_in_function(shader, shader.functions[index], [&](Id id) {
      Inst& inst = shader[id];
      if (has_mismatched_pointer(shader, inst) && !is_imported(shader, callee_of(inst))) {
        const Id signature = signature_for(shader, inst);
        Id& copy = copies[pair_key(callee_of(inst), signature)];
        if (copies.size() > most_copies) fail("too many calls pass a pointer of the wrong storage class");
        if (!copy) copy = copy_with_signature(shader, callee_of(inst), signature);
        callee_of(inst) = copy;
      }
    });
  }
  verify(shader);
}

}  // namespace sheen
