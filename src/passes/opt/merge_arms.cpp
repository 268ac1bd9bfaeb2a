// Says once what the arms of an if say twice: the code that both end with, and a flag that only repeats its condition.
#include <algorithm>

#include "ir/builder.h"
#include "passes/edit/reroute.h"
#include "passes/opt/merge_branches.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

// The one operand in which two instructions differ, their count if there is none, or nothing if they cannot be one.
std::optional<size_t> find_difference(const Shader& shader, const Inst& first, const Inst& second) {
  if (first.op != second.op || first.type != second.type || first.flags != second.flags) return {};
  const bool is_store = first.op == Op::Store && is_plain_access(first);
  if ((!is_store && !first.has(Trait::Speculatable)) || first.flags.any(Flag::Pinned | Flag::NonUniform)) return {};
  if (first.operands().size() != second.operands().size() || !std::ranges::equal(first.literals(), second.literals()))
    return {};
  const size_t count = first.operands().size();
  size_t differing = count;
  for (size_t index = 0; index < count; ++index) {
    if (first.operand(index) == second.operand(index)) continue;
    // A conversion with a rounding mode has to stay the operand of its store.
    if ((shader[first.operand(index)].flags | shader[second.operand(index)].flags).any(Flag::Pinned)) return {};
    const Id type = shader.type_of(first.operand(index));
    if (differing != count || first.has(Trait::ConstantOperands | Trait::Expensive) ||
        type != shader.type_of(second.operand(index)) || !is_scalar(shader, scalar_type(shader, type)) ||
        !type_allows(shader, type, TypeUse::Merge)) {
      return {};
    }
    differing = index;
  }
  return differing;
}

// For a Param that is about to be replaced.
void drop_value(Shader& shader, const TwoWay& branch, size_t index) {
  for (const Id exit : branch.exits) erase_edge_value(shader, exit, index);
}

Id param_at(const Shader& shader, Id label, size_t index) {
  Id param = shader[label].next;
  while (index-- > 0) param = shader[param].next;
  return param;
}

// The invocations in the other arm may be waiting for a store, and then it cannot wait for them.
bool may_be_awaited(MemoryModel& memory, const Inst& inst) {
  return inst.op == Op::Store && (memory.root(pointer_of(inst)).coherent || memory.root(pointer_of(inst)).is_volatile);
}

// The last instruction of an arm has no user but the arm's exit.
bool sink_last(Shader& shader, MemoryModel& memory, const TwoWay& branch) {
  const Id last[2] = {previous_code(shader, branch.exits[0]), previous_code(shader, branch.exits[1])};
  const std::optional<size_t> differing = find_difference(shader, shader[last[0]], shader[last[1]]);
  if (!differing || may_be_awaited(memory, shader[last[0]])) return false;
  const std::span<const Id> values[2] = {edge_values(shader[branch.exits[0]]), edge_values(shader[branch.exits[1]])};
  const auto index = static_cast<size_t>(std::ranges::find(values[0], last[0]) - values[0].begin());
  const bool has_result = static_cast<bool>(shader.type_of(last[0]));
  if (has_result && (std::ranges::count(values[0], last[0]) != 1 || std::ranges::count(values[1], last[1]) != 1 ||
                     values[1][index] != last[1])) {
    return false;
  }
  Builder builder(shader, after_params(shader, branch.id));
  builder.set_location(shader[last[0]].location());
  SmallVector<Id> operands(shader[last[0]].operands());
  if (*differing < operands.size()) {
    for (const size_t arm : {0, 1}) shader.append_operand(branch.exits[arm], shader[last[arm]].operand(*differing));
    const Flags precision = shader[operands[*differing]].flags & shader[shader[last[1]].operand(*differing)].flags;
    operands[*differing] = builder.param(shader.type_of(operands[*differing]), precision & Flag::RelaxedPrecision);
  }
  const Id sunk = builder.copy(last[0]);
  std::ranges::copy(operands, shader[sunk].operands().begin());
  if (has_result) {
    drop_value(shader, branch, index);
    shader.replace(param_at(shader, branch.id, index), sunk);
  }
  for (const Id id : last) shader.remove(id);
  return true;
}

bool replace_flags(Shader& shader, const TwoWay& branch) {
  const Id condition = condition_of(shader[branch.id]);
  const auto truth = [&](size_t arm, size_t index) -> std::optional<uint64_t> {
    const Id value = edge_values(shader[branch.exits[arm]])[index];
    return value == condition ? arm == 0 : scalar_bits(shader, value);
  };
  bool progress = false;
  size_t index = 0;
  for (const Id param : params_of(shader, branch.id)) {
    if (shader.type_of(param) != shader.type_of(condition) || !truth(0, index) || !truth(1, index) ||
        truth(0, index) == truth(1, index) || shader[param].flags.any(Flag::Pinned)) {
      ++index;
      continue;
    }
    Builder builder(shader, branch.id);
    shader.replace(
        param, truth(0, index) == 1U ? condition : builder.emit(Op::LogicalNot, shader.type_of(param), {condition}));
    drop_value(shader, branch, index);
    progress = true;
  }
  return progress;
}

}  // namespace

bool merge_arms(Shader& shader, MemoryModel& memory, const TwoWay& branch) {
  bool progress = replace_flags(shader, branch);
  while (edge_values(shader[branch.exits[0]]).size() < most_merged_params && sink_last(shader, memory, branch))
    progress = true;
  return progress;
}

}  // namespace sheen
