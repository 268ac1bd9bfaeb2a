#include "passes/interface/variable_uses.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/repairs.h"
#include "passes/interface/sites.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/aggregates.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

bool hands_over(const Inst& user, Id value) {
  if (user.op == Op::Store) return stored_value(user) == value;
  return user.op == Op::FunctionCall || user.op == Op::ReturnValue || user.op == Op::Select || user.op == Op::Block ||
         user.op == Op::CompositeConstruct || user.op == Op::CompositeInsert || user.op == Op::PtrAccessChain ||
         user.op == Op::CopyMemory || is_exit(user.op);
}

// A resource, a pointer into the interface, or a local variable that holds either.
bool may_carry_interface(const Shader& shader, Id type) {
  if (shader.op(type) == Op::TypePointer && mode_of_type(shader, type) == Mode::Function)
    type = pointee_type(shader, type);
  return shader.contents(type).any(Content::Handle | Content::LogicalPointer);
}

Id find_passed_on(Shader& shader, Ids variables) {
  const UserLists lists(shader);
  for (const Id variable : variables) {
    for (const VariableUse& use : lists.uses_of(variable)) {
      if (lists.is_passed_on(use)) return variable;
    }
  }
  return {};
}

void add_access_operands(Shader& shader, Id access, const AccessOperands& operands) {
  if (operands.alignment != 0)
    shader.set_literals(access, {operands.mask, operands.alignment});
  else if (operands.mask != 0)
    shader.set_literals(access, {operands.mask});
  if (operands.scope) shader.append_operand(access, operands.scope);
}

void split_copies_of(Shader& shader, Ids variables) {
  const UserLists lists(shader);
  for (const Id variable : variables) {
    for (const VariableUse& use : lists.uses_of(variable)) {
      if (shader.op(use.user) == Op::CopyMemory) split_copy(shader, use.user);
    }
  }
}

void inline_carriers(PassContext& context) {
  Shader& shader = context.shader;
  FunctionSet kept;
  for (const Id function : shader.functions) {
    kept[function] = std::ranges::none_of(shader[function_type_of(shader[function])].operands(),
                                          [&](Id type) { return may_carry_interface(shader, type); });
    if (!kept[function]) shader[function].literals()[0] &= ~static_cast<uint32_t>(spv::FunctionControlMask::DontInline);
  }
  inline_all_but(context, std::move(kept), {});
}

void promote_carriers(PassContext& context, Id function) {
  Shader& shader = context.shader;
  const auto carries = [&](Id id) {
    const Inst& inst = shader[id];
    const bool is_copy = inst.op == Op::Variable || inst.op == Op::Param || inst.op == Op::CompositeExtract;
    return is_copy && may_carry_interface(shader, inst.type);
  };
  if (find_in_function(shader, function, carries).empty()) return;
  split_variables(context, function);
  context.analyses.keep_only({});
  promote_variables(context, function);
  context.analyses.keep_only({});
  simplify(context, function, Simplification::Copies | Simplification::Composites);
  context.analyses.keep_only({});
  remove_dead_code(context, function);
  context.analyses.keep_only({});
}

}  // namespace

UserLists::UserLists(Shader& shader) : shader_(shader) {
  for_each_in_shader(shader, [&](Id id) {
    if (is_debug_info(shader, id)) return;
    for (const Id operand : shader[id].operands()) {
      std::vector<Id>& users = users_[operand];
      if (users.empty() || users.back() != id) users.push_back(id);
    }
  });
}

std::vector<VariableUse> UserLists::uses_of(Id variable) const {
  std::vector<VariableUse> uses;
  for (std::vector<VariableUse> pending{{.pointer = variable}}; !pending.empty();) {
    const VariableUse base = take_last(pending);
    for (const Id user : users(base.pointer)) {
      const Inst& inst = shader_[user];
      if (!is_access_chain(inst.op) && inst.op != Op::CopyObject) {
        uses.push_back({user, base.pointer, base.indices, base.flags});
        continue;
      }
      VariableUse& step = pending.emplace_back(base);
      step.pointer = user;
      step.flags |= inst.flags & Flag::NonUniform;
      for (const Id index : indices_of(inst)) step.indices.push_back(index);
    }
  }
  return uses;
}

bool UserLists::is_passed_on(const VariableUse& use) const {
  const Inst& inst = shader_[use.user];
  if (hands_over(inst, use.pointer)) return true;
  if (inst.op != Op::Load || !shader_.contents(inst.type).any(Content::Handle)) return false;
  if (is_aggregate(shader_, inst.type)) return true;
  for (std::vector<Id> handles{use.user}; !handles.empty();) {
    const Id handle = take_last(handles);
    for (const Id user : users(handle)) {
      if (hands_over(shader_[user], handle)) return true;
      if (shader_.contents(shader_.type_of(user)).any(Content::Handle)) handles.push_back(user);
    }
  }
  return false;
}

void expose_uses(PassContext& context, Ids variables) {
  Shader& shader = context.shader;
  split_copies_of(shader, variables);
  context.analyses.keep_only({});
  if (!find_passed_on(shader, variables)) return;
  remove_dead_functions(context);
  inline_carriers(context);
  split_copies_of(shader, variables);
  context.analyses.keep_only({});
  lower_global_vars_to_local(context);
  context.analyses.keep_only({});
  for (const Id function : shader.functions) promote_carriers(context, function);
  trace_resources(context);
  remove_abandoned_accesses(shader);
  context.analyses.keep_only({});
  if (const Id variable = find_passed_on(shader, variables))
    fail("{} is copied or chosen at run time, so its uses cannot be traced", describe_variable(shader, variable));
}

Id pointer_into(Builder& builder, Id variable, Ids indices, Flags flags) {
  if (indices.empty()) return variable;
  const Id chain = builder.access_chain(variable, indices);
  builder.shader()[chain].flags |= flags;
  return chain;
}

void redirect_use(Shader& shader, const VariableUse& use, Id variable, Ids indices) {
  Builder builder(shader, use.user);
  const Id pointer = pointer_into(builder, variable, indices, use.flags);
  std::ranges::replace(shader[use.user].operands(), use.pointer, pointer);
}

void split_copy(Shader& shader, Id copy) {
  Inst& inst = shader[copy];
  const AccessOperands reading = access_operands(inst, true);
  const AccessOperands writing = access_operands(inst, false);
  const Id source = copy_source(inst);
  const Id value = Builder(shader, copy).emit(Op::Load, held_type(shader, source), {source});
  add_access_operands(shader, value, reading);
  inst.op = Op::Store;
  shader.reshape(copy, {pointer_of(inst), value}, {});
  add_access_operands(shader, copy, writing);
}

void remove_abandoned_accesses(Shader& shader) {
  for (const Id function : shader.functions) {
    SideTable<bool> used;
    const std::vector<Id> code = find_in_function(shader, function, [&](Id id) { return !is_debug_info(shader, id); });
    for (const Id id : std::views::reverse(code)) {
      const Inst& inst = shader[id];
      const bool may_give_handle = inst.op == Op::Load || inst.op == Op::SampledImage || inst.op == Op::Image ||
                                   inst.op == Op::CopyObject || inst.op == Op::CompositeExtract;
      const bool is_access =
          inst.op == Op::ImageTexelPointer || (may_give_handle && shader.contents(inst.type).any(Content::Handle));
      if (is_access && !used.get(id)) {
        shader.remove(id);
        continue;
      }
      for (const Id operand : inst.operands()) used[operand] = true;
    }
    remove_unused_derefs(shader, function);
  }
  remove_orphans(shader);
}

std::vector<Id> functions_reached_by(Shader& shader, Id entry_point) {
  std::vector<Id> functions{entry_function_of(shader[entry_point])};
  SideTable<bool> seen;
  for (size_t next = 0; next < functions.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    for_each_in_function(shader, functions[next], [&](Id id) {
      if (shader.op(id) == Op::FunctionCall && !std::exchange(seen[callee_of(shader[id])], true))
        functions.push_back(callee_of(shader[id]));
    });
  }
  return functions;
}

std::vector<Id> variables_used_by(Shader& shader, Id entry_point) {
  std::set<Id> variables;
  for (const Id function : functions_reached_by(shader, entry_point)) {
    for_each_in_function(shader, function, [&](Id id) {
      if (is_debug_info(shader, id)) return;
      for (const Id operand : shader[id].operands()) {
        if (is_global_variable(shader, operand)) variables.insert(operand);
      }
    });
  }
  return {variables.begin(), variables.end()};
}

}  // namespace sheen
