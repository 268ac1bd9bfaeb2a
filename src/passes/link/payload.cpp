// The payload is memory that a task shader hands to its mesh shaders. Its layout stays as it is.
#include <algorithm>
#include <set>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/link/boundary.h"

namespace sheen::linking {
namespace {

constexpr uint32_t all_members = ~0U;

struct Payload {
  explicit Payload(Shader& shader) {
    for (const Id id : shader[shader.entry_points[0]].operands()) {
      if (shader.op(id) == Op::Variable && mode_of(shader, id) == Mode::TaskPayloadWorkgroupEXT) variable = id;
    }
    if (!variable) return;
    const bool has_members = shader.op(held_type(shader, variable)) == Op::TypeStruct;
    SideTable<std::optional<uint32_t>> members;  // that each deref lies in
    members[variable] = all_members;
    for_each_in_shader(shader, [&](Id id) {
      const Inst& inst = shader[id];
      if (inst.has(Trait::Weak) || inst.op == Op::EmitMeshTasksEXT) return;
      for (size_t index = 0; index < inst.operands().size(); ++index) {
        const std::optional<uint32_t> member = members.get(inst.operand(index));
        if (!member) continue;
        if (is_access_chain(inst.op)) {
          const bool picks = has_members && member == all_members && inst.operands().size() > 1;
          members[id] = picks ? constant_index(shader, inst.operand(1)).value_or(all_members) : member;
        } else if (inst.op == Op::Store && index == 0) {
          stores.emplace_back(id, *member);
        } else {
          read.insert(*member);
        }
      }
    });
  }

  bool reads(uint32_t member) const {
    return member == all_members ? !read.empty() : read.contains(member) || read.contains(all_members);
  }

  Id variable;
  std::set<uint32_t> read;
  std::vector<std::pair<Id, uint32_t>> stores;
};

// Lengths that await specialisation are taken on trust.
bool is_same_type(const Shader& first, Id first_type, const Shader& second, Id second_type) {
  std::set<std::pair<Id, Id>> seen;
  for (std::vector<std::pair<Id, Id>> pending{{first_type, second_type}}; !pending.empty();) {
    const auto [left_id, right_id] = take_last(pending);
    if (!seen.emplace(left_id, right_id).second) continue;
    const Inst& left = first[left_id];
    const Inst& right = second[right_id];
    if (!left.has(Trait::Type)) {
      if (left.op == Op::Constant && right.op == Op::Constant && left.literal(0) != right.literal(0)) return false;
      continue;
    }
    if (left.op != right.op || left.operands().size() != right.operands().size() ||
        !std::ranges::equal(left.literals(), right.literals()))
      return false;
    for (size_t index = 0; index < left.operands().size(); ++index)
      pending.emplace_back(left.operand(index), right.operand(index));
  }
  return true;
}

}  // namespace

bool trim_payload(Stage& task, Stage& mesh) {
  const Payload given(task.shader);
  const Payload taken(mesh.shader);
  if (!given.variable && !taken.read.empty()) {
    throw StageError(mesh,
                     formatted("payload {} is not given by {}", describe(mesh.shader, taken.variable), task.path));
  }
  if (given.variable && taken.variable &&
      !is_same_type(task.shader, task.shader.type_of(given.variable), mesh.shader,
                    mesh.shader.type_of(taken.variable))) {
    throw StageError(
        mesh, formatted("payload {} has another type than payload {} of {}", describe(mesh.shader, taken.variable),
                        describe(task.shader, given.variable), task.path));
  }
  bool changed = false;
  for (const auto& [store, member] : given.stores) {
    if (given.reads(member) || taken.reads(member)) continue;
    task.shader.remove(store);
    changed = true;
  }
  return changed;
}

}  // namespace sheen::linking
