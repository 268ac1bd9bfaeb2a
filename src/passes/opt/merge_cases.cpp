// Joins the cases of a switch that do the same, and makes an if of a cheap switch that has two left.
#include <algorithm>
#include <vector>

#include "ir/builder.h"
#include "passes/opt/merge_branches.h"
#include "passes/opt/speculation.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

constexpr size_t most_distinct_cases = 16;

// The exit, if a case holds nothing else and has no part in a fallthrough.
Id sole_exit(const Shader& shader, const EdgeCounts& edges, Id block) {
  const Id first = next_code(shader, block);
  const bool is_sole = shader.op(first) == Op::Exit && shader.op(exit_label(shader[first])) != Op::Block &&
                       edges.get(block) == 0 && shader[block].operands().empty();
  return is_sole ? first : Id{};
}

bool join_equal_cases(Shader& shader, EdgeCounts& edges, Id choice) {
  struct Group {
    Id block;
    Id exit;
    std::vector<uint32_t> literals;
  };
  std::vector<Group> groups;
  SmallVector<Id> kept{shader[choice].operand(0)};
  for (const Id block : blocks_of(shader[choice])) {
    const std::span<const uint32_t> literals = shader[block].literals();
    const Id exit = sole_exit(shader, edges, block);
    const auto same = std::ranges::find_if(groups, [&](const Group& group) {
      return exit && std::ranges::equal(shader[group.exit].operands(), shader[exit].operands());
    });
    if (same == groups.end()) {
      if (exit && groups.size() < most_distinct_cases)
        groups.push_back({block, exit, {literals.begin(), literals.end()}});
      kept.push_back(block);
      continue;
    }
    same->literals[0] |= literals[0];
    same->literals.insert(same->literals.end(), literals.begin() + 1, literals.end());
    --edges[exit_label(shader[exit])];
  }
  if (kept.size() == shader[choice].operands().size()) return false;
  shader.set_operands(choice, kept);
  for (Group& group : groups) {
    if (group.literals[0] != 0) group.literals.resize(1);  // the default needs no values
    shader.set_literals(group.block, group.literals);
  }
  return true;
}

// Only where the if will become a select, since the comparison is an instruction more.
bool switch_to_if(Shader& shader, MemoryModel& memory, Id choice) {
  Inst& inst = shader[choice];
  if (blocks_of(inst).size() != 2) return false;
  const size_t listed = is_default_case(shader[inst.operand(1)]) ? 2 : 1;
  const Id blocks[2] = {inst.operand(listed), inst.operand(3 - listed)};
  const auto is_cheap = [&](Id block) {
    const Id exit = terminator_of(shader, block);
    return shader.op(exit) == Op::Exit && exit_label(shader[exit]) == choice &&
           can_speculate_arm(shader, memory, choice, block, exit);
  };
  if (case_value_count(shader[blocks[0]]) != 1 || !std::ranges::all_of(blocks, is_cheap)) return false;
  const Id value = constant_of(shader, shader.type_of(inst.operand(0)), case_value(shader[blocks[0]], 0));
  const Id condition = Builder(shader, choice).emit(Op::IEqual, bool_type(shader), {inst.operand(0), value});
  for (const Id block : blocks) shader.set_literals(block, {});
  inst.op = Op::If;
  shader.set_operands(choice, {condition, blocks[0], blocks[1]});
  return true;
}

}  // namespace

bool merge_cases(Shader& shader, MemoryModel& memory, EdgeCounts& edges, Id choice) {
  const bool joined = join_equal_cases(shader, edges, choice);
  return switch_to_if(shader, memory, choice) || joined;
}

}  // namespace sheen
