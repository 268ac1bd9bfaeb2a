#include "passes/opt/register_budget.h"

#include <algorithm>
#include <ranges>

#include "analysis/continue_scope.h"
#include "analysis/cost.h"
#include "analysis/trip_count.h"
#include "ir/types.h"

namespace sheen {
namespace {

constexpr uint32_t registers_for_sharing = 24;
constexpr uint32_t booking_stretch = 32;    // instructions
constexpr uint32_t longest_booking = 2048;  // likewise
constexpr uint32_t booking_per_work = 64;   // how long a float may hold a register for each operation that it saves

constexpr uint32_t registers_for_each_loop = 16;
constexpr uint32_t least_work_per_register = 4;
// A driver unrolls such a loop if it can afford to, and then computes each invariant once anyway.
constexpr uint32_t most_trips_of_a_short_loop = 16;

// The work of a value and of what is computed from it soon after, which can be shared only if the value is.
uint32_t work_starting_at(const Shader& shader, Id value) {
  constexpr uint32_t longest_search = 32;
  SmallVector<Id, longest_search> expression{value};
  uint32_t work = work_of(shader, shader[value]);
  Id id = shader[value].next;
  for (uint32_t seen = 0; shader.op(id) != Op::Block && seen < longest_search; id = shader[id].next) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak)) continue;
    ++seen;
    if (inst.has(Trait::Writes | Trait::Convergent | Trait::Outline) ||
        std::ranges::find_first_of(inst.operands(), expression) == inst.operands().end())
      continue;
    expression.push_back(id);
    work += work_of(shader, inst);
  }
  return work;
}

}  // namespace

// GPUs keep what all invocations agree on in separate, plentiful registers, but few can do float arithmetic there.
uint32_t RegisterBudget::registers_for(Id value) {
  constexpr uint32_t uniform_scalars_per_register = 4;
  const Inst& inst = shader_[value];
  if (is_access_chain(inst.op))
    return std::ranges::all_of(indices_of(inst), [&](Id index) { return shader_.is_global(index); }) ? 0 : 1;
  const uint32_t scalars = scalars_in(shader_, inst.type);
  const bool is_float_arithmetic = is_float(shader_, inst.type) && inst.op != Op::Load && !is_free(inst.op);
  if (scalars == 0 || is_float_arithmetic || !uniformity_.is_uniform(value)) return scalars;
  return (scalars + uniform_scalars_per_register - 1) / uniform_scalars_per_register;
}

uint32_t RegisterBudget::held_by_operands(Id value) const {
  uint32_t held = 0;
  for (const Id operand : shader_[value].operands()) held += notes_.get(operand).held;
  return std::min(held, registers_for_sharing);
}

// The longer a value is held, the likelier it lies across the point that needs the most registers. Integers are mostly
// addresses, which drivers often keep in the plentiful kind.
bool RegisterBudget::is_worth_holding(Id value, uint32_t registers, uint32_t distance) const {
  if (distance > longest_booking) return false;
  return !is_float(shader_, shader_.type_of(value)) ||
         distance * registers <= booking_per_work * work_starting_at(shader_, value);
}

// An expression moves one instruction at a time, and each is taken to be the last user of the operands that moved.
bool RegisterBudget::reserve(Id value, uint32_t from, uint32_t to) {
  const uint32_t inherited = held_by_operands(value);
  const uint32_t needed = is_free(shader_.op(value)) ? inherited : registers_for(value);
  if (needed > inherited) {
    if (!is_worth_holding(value, needed - inherited, to - from)) return false;
    booked_.resize(to / booking_stretch + 1);
    const std::span<uint32_t> stretches = std::span(booked_).subspan(from / booking_stretch);
    if (std::ranges::max(stretches) + needed - inherited > registers_for_sharing) return false;
    for (uint32_t& booked : stretches) booked += needed - inherited;
  }
  for (const Id operand : shader_[value].operands()) {
    if (notes_.get(operand).held != 0) notes_[operand].held = 0;
  }
  if (needed != 0) notes_[value].held = static_cast<uint16_t>(needed);
  return true;
}

bool RegisterBudget::saves_enough(Id invariant, uint32_t registers) {
  return notes_.get(invariant).work >= least_work_per_register * registers ||
         (shader_.op(invariant) == Op::Load && uniformity_.is_uniform(invariant));
}

std::vector<Id> RegisterBudget::choose_invariants(Id loop, Ids invariants) {
  constexpr uint32_t most_work = 10'000;
  for (const Id id : invariants) {
    uint32_t work = work_of(shader_, shader_[id]);
    for (const Id operand : shader_[id].operands()) work += notes_.get(operand).work;
    notes_[id].work = static_cast<uint16_t>(std::min(work, most_work));
    notes_[id].is_invariant = true;
  }
  const bool is_short = loop_repeats(shader_, loop) && count_trips(shader_, loop, most_trips_of_a_short_loop);
  uint32_t room = is_short ? 0 : registers_for_each_loop;
  // Users come first, so only the value at the end of an expression pays for it.
  for (const Id id : std::views::reverse(invariants)) {
    if (!notes_.get(id).leaves) {
      const uint32_t registers = registers_for(id);
      if (registers > room || !saves_enough(id, registers)) continue;
      room -= registers;
      notes_[id].leaves = true;
    }
    for (const Id operand : shader_[id].operands()) {
      if (notes_.get(operand).is_invariant) notes_[operand].leaves = true;
    }
  }
  std::vector<Id> chosen;
  for (const Id id : invariants) {
    if (notes_.get(id).leaves) chosen.push_back(id);
    notes_[id] = {.held = notes_.get(id).held};
  }
  return chosen;
}

}  // namespace sheen
