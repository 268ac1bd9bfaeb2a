#include "passes/raytracing/split/spills.h"

#include <map>

#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {
namespace {

// About what a store and a load of one vector cost.
constexpr int most_recomputed_instructions = 8;

}  // namespace

Spills::Spills(Shader& shader, Id function, WordLayout& layout, const Demands& demands, Slots& slots,
               std::span<Frame> frames)
    : shader_(shader), layout_(layout), demands_(demands), memory_(shader) {
  std::vector<Id> spilled;
  for (const Id id : find_live_values(function)) {
    Value& value = values_[id];
    value.is_spilled = !std::ranges::all_of(value.crossings, [&](Crossing crossing) {
      int budget = most_recomputed_instructions;
      return can_recompute(id, crossing.scalars, crossing.call, budget);
    });
    for (const auto [call, scalars] : value.crossings) {
      frames[call - 1].plain_words += layout.word_count(shader.type_of(id));
      if (!value.is_spilled) frames[call - 1].items.push_back({id, scalars});
    }
    if (!value.is_spilled) continue;
    require_storable(shader, layout, id, shader.type_of(id), frames[value.crossings.front().call - 1].call);
    spilled.push_back(id);
  }
  // With the longest lives at the bottom, short ones leave few holes.
  std::ranges::stable_sort(spilled, std::greater(), [&](Id id) { return values_.get(id).crossings.size(); });
  for (const Id id : spilled) assign_slots(id, slots, frames);
}

// In program order.
std::vector<Id> Spills::find_live_values(Id function) {
  using Node = FlowGraph::Node;
  FlowGraph graph(shader_, function);
  std::vector<Id> values;
  SideTable<std::map<Scalars, std::vector<Node>>> distant_uses;
  for_each_in_function(shader_, function, [&](Id user) {
    if (shader_[user].has(Trait::Weak)) return;
    values.push_back(user);
    for (size_t index = 0; index < shader_[user].operands().size(); ++index) {
      const Id operand = shader_[user].operand(index);
      if (shader_.is_global(operand) || !shader_.type_of(operand) || shader_.op(operand) == Op::Variable) continue;
      if (graph.node_of(operand) == graph.node_of(user)) continue;
      if (const Scalars needed = demands_.of_operand(user, index))
        distant_uses[operand][needed].push_back(graph.node_of(user));
    }
  });
  for (const Id value : values) {
    std::map<uint32_t, Scalars> live;
    const auto stays_below = [home = graph.node_of(value)](Node /*from*/, Node to) { return to != home; };
    for (const auto& [needed, nodes] : distant_uses.get(value)) {
      for (const uint32_t call : graph.calls_before(graph.reach(nodes, FlowGraph::Direction::Backward, stays_below)))
        live[call] |= needed;
    }
    for (const auto& [call, scalars] : live) values_[value].crossings.push_back({call, scalars});
  }
  std::erase_if(values, [&](Id value) { return values_.get(value).crossings.empty(); });
  return values;
}

bool Spills::holds(Id value, Scalars wanted, uint32_t call) const {
  const Value& known = values_.get(value);
  const auto crossing = std::ranges::lower_bound(known.crossings, call, {}, &Crossing::call);
  return known.is_spilled && crossing != known.crossings.end() && crossing->call == call &&
         (wanted & ~crossing->scalars) == 0;
}

bool Spills::is_cheap(Id value) {
  const Inst& inst = shader_[value];
  if (inst.op != Op::Load) return inst.has(Trait::Speculatable) && !inst.has(Trait::Expensive);
  return is_plain_access(inst) && memory_.root(pointer_of(inst)).immutable &&
         !describes_ray(built_in_of(shader_, root_of(shader_, pointer_of(inst))));
}

// From constants, from memory that never changes, and from what is in the frame anyway. The budget bounds the
// recursion.
bool Spills::can_recompute(Id value, Scalars wanted, uint32_t call, int& budget) {
  if (--budget < 0 || !is_cheap(value)) return false;
  for (size_t index = 0; index < shader_[value].operands().size(); ++index) {
    const Id operand = shader_[value].operand(index);
    if (shader_.is_global(operand)) continue;
    const Scalars needed = demands_.of_operand(value, index, wanted);
    if (needed != 0 && !holds(operand, needed, call) && !can_recompute(operand, needed, call, budget)) return false;
  }
  return true;
}

void Spills::assign_slots(Id id, Slots& slots, std::span<Frame> frames) {
  Value& value = values_[id];
  for (const auto [call, scalars] : value.crossings) frames[call - 1].items.push_back({id, scalars});
  for (const uint32_t scalar : layout_.scalars_by_word(shader_.type_of(id))) {
    std::vector<uint32_t> calls;
    for (const Crossing crossing : value.crossings) {
      if (has_scalar(crossing.scalars, scalar)) calls.push_back(crossing.call);
    }
    value.slots.push_back(calls.empty() ? 0 : slots.take(calls, 1));
    for (const uint32_t call : calls) {
      Frame& frame = frames[call - 1];
      ++frame.items.back().words;
      frame.words = std::max(frame.words, value.slots.back() + 1);
    }
  }
}

}  // namespace sheen::rt
