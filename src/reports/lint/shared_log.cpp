#include "reports/lint/shared_log.h"

#include <bit>

#include "analysis/memory.h"
#include "support/scramble.h"

namespace sheen::linting {

void SharedLog::enter_guess(Id condition, size_t arm, bool rejoins) {
  guesses_.push_back({guess_, condition, arm, rejoins});
  guess_ = static_cast<uint32_t>(guesses_.size() - 1);
}

void SharedLog::leave_guess() {
  guesses_[guess_].is_open = false;
  guess_ = guesses_[guess_].outer;
}

// Two conditions that are not known may rule each other out, unless they are the same.
bool SharedLog::may_both_run(uint32_t earlier_guess) const {
  const Guess& earlier = guesses_[earlier_guess];
  const Guess& now = guesses_[guess_];
  uint32_t common = earlier_guess;
  for (; !guesses_[common].is_open; common = guesses_[common].outer) {
    if (!guesses_[common].rejoins) return false;
  }
  return common == earlier_guess || common == guess_ ||
         (earlier.outer == now.outer && earlier.condition == now.condition && earlier.arm == now.arm);
}

// An address is a hash of the variable and the indices, to which a vector's component is added.
bool SharedLog::find_targets(const Inst& access, Lanes active, std::vector<Target>& targets) const {
  static constexpr SampleWorkgroup::Column zeros;
  const Shader& shader = subject_.shader;
  const Place place = place_of(shader, pointer_of(access));
  if (shader.op(place.root) != Op::Variable) return false;
  std::array<uint64_t, SampleWorkgroup::most_lanes> addresses{};
  addresses.fill(scramble(place.root.index));
  Id type = held_type(shader, place.root);
  for (const Id index : place.path) {
    const SampleWorkgroup::Column* column = sample_.value(index)[0];
    // An atomic is there because any invocation may hit any element, as in a histogram.
    if (column == nullptr && is_atomic(access.op)) column = &zeros;
    if (column == nullptr) return false;
    const bool is_component = is_vector(shader, type);
    for (Lanes rest = active; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      addresses[lane] += column->of[lane];
      if (!is_component) addresses[lane] = scramble(addresses[lane]);
    }
    type = element_type(shader, type, constant_index(shader, index).value_or(0));
  }
  targets.clear();
  for (Lanes rest = active; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (targets.empty() || targets.back().address != addresses[lane]) targets.push_back({addresses[lane], 0});
    targets.back().lanes |= Lanes{1} << lane;
  }
  return true;
}

// Whether these lanes made the read, and then decided to write. In a sorting network two invocations read each pair,
// but only the one that may swap it needs what it read.
bool SharedLog::swaps(const Touch& read, Lanes lanes) const {
  return read.access >= since_ && (read.lanes & lanes) != 0 && accesses_[read.access].guess != guess_;
}

// Many invocations may store one value, or race on purpose in one store.
bool SharedLog::overwrites(const Touch& write, const Inst& access, Lanes lanes) const {
  if (write.access < since_ || write.access + 1 == accesses_.size() || (write.lanes & lanes) != 0) return false;
  const Shader& shader = subject_.shader;
  // With defaults that no host uses, the rows of a specialised array may overlap.
  const Id type = held_type(shader, root_of(shader, pointer_of(access)));
  if (is_array(shader, type) && element_count(shader, type) == 0) return false;
  const Inst& earlier = shader[accesses_[write.access].instruction];
  return earlier.op == Op::Store && access.op == Op::Store && stored_value(earlier) != stored_value(access);
}

void SharedLog::add(Id access, Lanes active) {
  const Shader& shader = subject_.shader;
  const Inst& inst = shader[access];
  if (!find_targets(inst, active, targets_)) return;
  const auto number = static_cast<uint32_t>(accesses_.size());
  accesses_.push_back({access, guess_});
  const bool reads = inst.op != Op::Store && inst.op != Op::AtomicStore;
  const bool writes = inst.op != Op::Load && inst.op != Op::AtomicLoad;
  const auto record = [&](Touch& touch, Lanes lanes) {
    touch = {number, (touch.access == number ? touch.lanes : 0) | lanes};
  };
  const uint32_t components = lane_count(shader, held_type(shader, pointer_of(inst)));
  for (const auto& [address, lanes] : targets_) {
    for (uint32_t component = 0; component < components; ++component) {
      Cell& cell = cells_[address + component];
      if (reads) check(cell.write, {number, lanes});
      if (writes) {
        if (overwrites(cell.write, inst, lanes)) check(cell.write, {number, lanes});
        if (!swaps(cell.read, lanes) && !swaps(cell.earlier_read, lanes)) {
          check(cell.read, {number, lanes});
          check(cell.earlier_read, {number, lanes});
        }
        record(cell.write, lanes);
      } else {
        if (cell.read.access != number && cell.read.lanes != lanes) cell.earlier_read = cell.read;
        record(cell.read, lanes);
      }
    }
  }
}

void SharedLog::check(const Touch& earlier, const Touch& now) {
  if (earlier.access < since_ || (earlier.lanes == now.lanes && std::has_single_bit(now.lanes))) return;
  const Shader& shader = subject_.shader;
  const Access& first = accesses_[earlier.access];
  const Access& second = accesses_[now.access];
  if (is_atomic(shader.op(first.instruction)) && is_atomic(shader.op(second.instruction))) return;
  if (!may_both_run(first.guess)) return;
  // A subgroup's operation has waited for the reads that feed it.
  if (shader.op(first.instruction) == Op::Load && earlier.access < since_subgroup_operation_ &&
      sample_.are_in_one_subgroup(earlier.lanes | now.lanes))
    return;
  Lanes strangers = now.lanes & ~earlier.lanes;
  // Many invocations may store one value, and each then read it. A guess may let only one of them through.
  const bool is_guessed = first.guess >= first_guess_since_;
  const bool may_be_alone = is_guessed && guesses_[first.guess].is_open;
  const bool reads_own_store =
      shader.op(first.instruction) == Op::Store && !is_guessed && shader.op(second.instruction) == Op::Load;
  if (strangers == 0 && (may_be_alone || reads_own_store)) return;
  if (strangers == 0) strangers = now.lanes;
  const int later_lane = std::countr_zero(strangers);
  const Lanes others = earlier.lanes & ~(Lanes{1} << later_lane);
  if (others != 0) report(first.instruction, std::countr_zero(others), second.instruction, later_lane);
}

void SharedLog::report(Id earlier, size_t earlier_lane, Id later, size_t later_lane) {
  const Shader& shader = subject_.shader;
  const Id variable = root_of(shader, pointer_of(shader[later]));
  if (std::exchange(reported_since_, since_) == since_) return;
  const auto verb = [&](Id access) {
    return shader.op(access) == Op::Load || shader.op(access) == Op::AtomicLoad ? "reads" : "writes";
  };
  subject_.report(Rule::SharedRace, later,
                  formatted("this {} what another invocation {} in {}, with no barrier between", verb(later),
                            verb(earlier), quoted_name(shader, variable, "shared memory")),
                  {subject_.note(earlier, formatted("for example, invocation {} {} here what invocation {} then {}",
                                                    sample_.name_of_lane(earlier_lane), verb(earlier),
                                                    sample_.name_of_lane(later_lane), verb(later)))});
}

}  // namespace sheen::linting
