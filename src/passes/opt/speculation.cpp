#include "passes/opt/speculation.h"

#include "ir/branch_weights.h"
#include "ir/control_flow.h"
#include "ir/types.h"

namespace sheen {

bool is_harmless(const Shader& shader, MemoryModel& memory, const Inst& inst) {
  // SPIR-V leaves even an unused logical pointer undefined if it is out of bounds.
  if (is_access_chain(inst.op)) {
    return mode_of_type(shader, inst.type) == Mode::PhysicalStorageBuffer ||
           stays_in_bounds(shader, {base_of(inst), indices_of(inst)});
  }
  // All the invocations of a cooperative matrix's scope must take part.
  if (inst.type && shader.contents(inst.type).any(Content::Exotic)) return false;
  // How many components an invocation holds of one is known only at run time.
  if (inst.op == Op::CompositeExtract) return !shader.contents(shader.type_of(inst.operand(0))).any(Content::Exotic);
  if (inst.op == Op::Load) return is_plain_access(inst) && memory.is_always_loadable(pointer_of(inst));
  return inst.has(Trait::Speculatable);
}

bool is_usually_entered(const Shader& shader, UniformityGuess& uniformity, Id arm) {
  const Inst& branch = shader[shader[arm].owner()];
  if (branch.op != Op::If || asks_for(branch, spv::SelectionControlMask::DontFlatten)) return false;
  const bool is_then = arm == then_block(branch);
  if (const std::optional<BranchWeights> weights = weights_of(branch))
    return is_then ? weights->if_true >= weights->if_false : weights->if_false >= weights->if_true;
  const Id condition = shader.resolve(condition_of(branch));
  const bool picks_one_value = shader.op(condition) == (is_then ? Op::IEqual : Op::INotEqual);
  return !picks_one_value && !uniformity.is_uniform(condition);
}

bool can_speculate_arm(const Shader& shader, MemoryModel& memory, Id branch, Id arm, Id end) {
  constexpr uint32_t most_on_request = 64;
  if (asks_for(shader[branch], spv::SelectionControlMask::DontFlatten)) return false;
  const bool on_request = asks_for(shader[branch], spv::SelectionControlMask::Flatten);
  uint32_t cost = 0;
  uint32_t length = 0;
  for (Id id = shader[arm].next; id != end; id = shader[id].next) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak)) continue;
    if (!is_harmless(shader, memory, inst) || (inst.has(Trait::Expensive) && !on_request)) return false;
    cost += is_free(inst.op) ? 0 : 1;
    if (cost > (on_request ? most_on_request : most_speculated) || ++length > 4 * most_on_request) return false;
  }
  return true;
}

uint32_t work_in_arm(const Shader& shader, Id arm, Id end) {
  uint32_t work = 0;
  for (Id id = next_code(shader, arm); id != end; id = next_code(shader, id)) work += work_of(shader, shader[id]);
  return work;
}

// Invocations that disagree run both arms anyway, and pay more for the branch.
bool is_worth_flattening(const Shader& shader, UniformityGuess& uniformity, Id branch, uint32_t work) {
  const Inst& inst = shader[branch];
  return work <= most_speculated || asks_for(inst, spv::SelectionControlMask::Flatten) ||
         (work <= 2 * most_speculated && !uniformity.is_uniform(condition_of(inst)));
}

void speculate_arm(Shader& shader, Id branch, Id arm, Id end) {
  for (Id id = shader[arm].next; id != end; id = shader[arm].next) {
    // What debug information says of a variable holds on one path only.
    shader[id].has(Trait::Weak) ? shader.remove(id) : speculate(shader, id, branch);
  }
}

}  // namespace sheen
