// Makes a private variable local when only one entry point's body uses it, so that it can be promoted to SSA values.
#include <algorithm>
#include <iterator>

#include "analysis/memory.h"
#include "analysis/variable_uses.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "passes/debug/debug_edits.h"
#include "passes/edit/repairs.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

struct Usage {
  Id function;
  bool must_stay = false;
  bool written = false;
  bool has_chains = false;
  bool indexed_at_run_time = false;
};

bool is_private_variable(const Shader& shader, Id id) {
  return shader.op(id) == Op::Variable && mode_of(shader, id) == Mode::Private;
}

// Whether this use of a pointer means the same in any storage class.
bool accepts_any_mode(const Inst& user, size_t operand) {
  if (user.op == Op::Store || is_access_chain(user.op)) return operand == 0;
  return user.op == Op::Load || user.op == Op::CopyMemory || user.op == Op::Modf || user.op == Op::Frexp;
}

SideTable<Usage> find_usage(Shader& shader, Ids variables) {
  SideTable<Id> variable_of;
  for (const Id variable : variables) variable_of[variable] = variable;
  SideTable<Usage> usage;
  for (const Id function : shader.functions) {
    for_each_variable_use(shader, function, variable_of, [&](Id id, size_t operand, Id variable) {
      const Inst& user = shader[id];
      Usage& use = usage[variable];
      use.must_stay |= (use.function && use.function != function) || !accepts_any_mode(user, operand);
      use.function = function;
      use.written |= user.has(Trait::Writes);
      use.indexed_at_run_time |= is_access_chain(user.op) && std::ranges::any_of(indices_of(user), [&](Id part) {
                                   return shader.op(part) != Op::Constant;
                                 });
      use.has_chains |= is_access_chain(user.op);
    });
  }
  return usage;
}

Id make_local(Shader& shader, Id variable, Id function) {
  const Inst& global = shader[variable];
  Builder builder(shader, start_of(shader, function));
  builder.set_location(Location::None);
  const Id local = builder.variable(pointee_type(shader, global.type), initializer_of(global));
  shader[local].flags = global.flags;
  if (has_decoration(shader, variable, spv::Decoration::Volatile)) shader[local].flags |= Flag::Pinned;
  copy_annotations(shader, variable, local);
  return local;
}

}  // namespace

bool lower_global_vars_to_local(PassContext& context) {
  Shader& shader = context.shader;
  std::vector<Id> variables;
  std::ranges::copy_if(shader.globals, std::back_inserter(variables),
                       [&](Id id) { return is_private_variable(shader, id) && !is_linked(shader, id); });
  if (variables.empty()) return false;
  SideTable<Usage> usage = find_usage(shader, variables);
  for (const Id global : shader.globals) {
    if (shader.op(global) != Op::Variable && !is_ext_inst(shader.op(global))) continue;
    for (const Id operand : shader[global].operands()) usage[operand].must_stay = true;
  }

  SideTable<bool> is_entry_point;
  for (const Id entry_point : shader.entry_points) is_entry_point[entry_function_of(shader[entry_point])] = true;
  bool progress = false;
  bool has_stale_chains = false;
  for (const Id variable : variables) {
    const Usage& use = usage.get(variable);
    if (use.must_stay || !is_entry_point.get(use.function)) continue;  // a callee would lose the value between calls
    if (!use.written && use.indexed_at_run_time) continue;             // a table gains nothing
    shader.replace(variable, make_local(shader, variable, use.function));
    progress = true;
    has_stale_chains |= use.has_chains;
  }
  if (!progress) return false;
  if (has_stale_chains) fixup_deref_modes(shader);
  for (const Id function : shader.functions) {
    if (shader.has_locations() && is_entry_point.get(function)) localize_debug_variables(shader, function);
  }
  return true;
}

}  // namespace sheen
