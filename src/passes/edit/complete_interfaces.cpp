#include "passes/edit/repairs.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

// The globals and functions that may lead to a variable. To spirv-val, debug information uses what it names.
std::vector<Id> named_by(Shader& shader, Id owner, SideTable<Id>& last_namer) {
  std::vector<Id> named;
  const auto note = [&](Id user) {
    const Inst& inst = shader[user];
    const bool calls = !inst.has(Trait::Weak) && !is_ext_inst(inst.op);
    for (const Id id : inst.operands()) {
      if (!shader.is_global(id) || shader[id].removed() || shader[id].has(Trait::Type | Trait::Constant)) continue;
      if (shader.op(id) == Op::Function && !calls) continue;
      if (std::exchange(last_namer[id], owner) != owner) named.push_back(id);
    }
  };
  shader.op(owner) == Op::Function ? for_each_in_function(shader, owner, note) : note(owner);
  return named;
}

}  // namespace

void complete_interfaces(Shader& shader) {
  SideTable<Id> listed_by;
  SideTable<Id> reached_by;
  SideTable<Id> last_namer;
  SideTable<std::vector<Id>> names;  // of what has been reached
  for (const Id entry_point : shader.entry_points) {
    const Id function = entry_function_of(shader[entry_point]);
    SmallVector<Id> operands{function};
    const auto is_unlisted = [&](Id id) {
      if (!is_global_variable(shader, id) || listed_by.get(id) == entry_point) return false;
      const Mode mode = mode_of(shader, id);
      return shader.version >= spirv_version(1, 4) || mode == Mode::Input || mode == Mode::Output;
    };
    const auto list = [&](Id id) {
      if (!is_unlisted(id)) return;
      listed_by[id] = entry_point;
      operands.push_back(id);
    };
    for (const Id id : interface_of(shader[entry_point])) list(id);
    std::vector<Id> pending;
    if (std::ranges::any_of(shader.globals, is_unlisted)) pending.push_back(function);
    while (!pending.empty()) {
      const Id id = take_last(pending);
      const Id earlier = std::exchange(reached_by[id], entry_point);
      if (earlier == entry_point) continue;
      list(id);
      if (!earlier) names[id] = named_by(shader, id, last_namer);
      pending.insert(pending.end(), names.get(id).rbegin(), names.get(id).rend());
    }
    if (!std::ranges::equal(operands, shader[entry_point].operands())) shader.set_operands(entry_point, operands);
  }
}

}  // namespace sheen
