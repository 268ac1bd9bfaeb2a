#include "passes/edit/declarations.h"

#include <ranges>
#include <set>

#include "analysis/workgroup.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/walk.h"

namespace sheen {

std::array<Id, 3> workgroup_size(Shader& shader, Id entry_function) {
  const std::optional<WorkgroupSize> size = find_workgroup_size(shader, entry_function);
  if (!size) return {};
  std::array<Id, 3> lengths;
  for (size_t axis = 0; const WorkgroupSide& side : *size) {
    if (side.constant && shader.op(shader.type_of(side.constant)) != Op::TypeInt) return {};
    lengths[axis++] = side.constant ? side.constant : uint_constant(shader, side.length);
  }
  return lengths;
}

Id add_global_variable(Shader& shader, Mode mode, Id type, Id initializer, Id like) {
  const Id variable = shader.add_global(Op::Variable, pointer_type(shader, mode, type),
                                        Ids(&initializer, initializer ? 1 : 0), {static_cast<uint32_t>(mode)});
  if (mode != Mode::Input && mode != Mode::Output && shader.version < spirv_version(1, 4)) return variable;
  for (const Id entry_point : shader.entry_points) {
    if (!like || lists_variable(shader[entry_point], like)) shader.append_operand(entry_point, variable);
  }
  return variable;
}

void hoist_operands(Shader& shader, Id global) {
  const auto own = std::ranges::find(shader.globals, global);
  SideTable<bool> is_needed;
  for (std::vector<Id> pending{global}; !pending.empty();) {
    const Id id = take_last(pending);
    if (!id || shader.op(id) == Op::Function || std::exchange(is_needed[id], true)) continue;
    pending.push_back(shader.type_of(id));
    pending.insert(pending.end(), shader[id].operands().begin(), shader[id].operands().end());
  }
  std::stable_partition(own, shader.globals.end(), [&](Id id) { return id != global && is_needed.get(id); });
}

Id word_block_type(Shader& shader, uint32_t length, spv::Decoration kind) {
  const Id word = word_type(shader);
  const Id array = length == 0 ? shader.add_global(Op::TypeRuntimeArray, {}, {word})
                               : shader.add_global(Op::TypeArray, {}, {word, uint_constant(shader, length)});
  decorate(shader, array, spv::Decoration::ArrayStride, {4});
  const Id block = shader.add_global(Op::TypeStruct, {}, {array});
  decorate(shader, block, kind);
  set_member_offset(shader, block, 0, 0);
  return block;
}

std::vector<Id> store_initializer(Shader& shader, Id variable) {
  if (shader[variable].operands().empty()) return {};
  const Id value = shader[variable].operand(0);
  shader.truncate_operands(variable, 0);
  if (!shader.is_global(variable)) return {Builder(shader, shader[variable].next).store(variable, value)};
  std::set<Id> functions;  // entry points may share one
  for (const Id entry_point : shader.entry_points) {
    if (mode_of(shader, variable) == Mode::Private || lists_variable(shader[entry_point], variable))
      functions.insert(entry_function_of(shader[entry_point]));
  }
  std::vector<Id> stores;
  for (const Id function : functions)
    stores.push_back(Builder(shader, start_of(shader, function)).store(variable, value));
  return stores;
}

bool remove_unused_derefs(Shader& shader, Id function) {
  std::vector<Id> derefs;
  SideTable<bool> used;
  const auto use_operands = [&](const Inst& user) {
    for (const Id operand : user.operands()) used[operand] = true;
  };
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    const bool derives = is_access_chain(inst.op) || inst.op == Op::PtrAccessChain || inst.op == Op::ConvertUToPtr ||
                         ((inst.op == Op::Bitcast || inst.op == Op::CopyObject) && is_pointer(shader, inst.type));
    if (derives) {
      derefs.push_back(id);
    } else if (!inst.has(Trait::Weak)) {
      use_operands(inst);
    }
  });
  bool progress = false;
  for (const Id deref : std::views::reverse(derefs)) {
    used.get(deref) ? use_operands(shader[deref]) : shader.remove(deref);
    progress |= !used.get(deref);
  }
  return progress;
}

}  // namespace sheen
