#include "execute/interpreter/workgroup.h"

#include <algorithm>

#include "execute/interpreter/checks.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

// After this many steps a subgroup gives way, in case it is spinning until another writes something.
constexpr uint64_t slice_steps = 1 << 20;

}  // namespace

Workgroup::Workgroup(const Program& decoded, Resources bound)
    : program(decoded), checks(decoded.options.checks), resources(std::move(bound)) {
  allocate_shared_memory();
}

size_t Workgroup::footprint(const Program& program) {
  const size_t lanes = program.options.subgroup_size;
  size_t bytes = (program.invocations() + lanes - 1) / lanes * (lanes + 1) * program.rows * sizeof(uint64_t);
  const size_t cell_bytes = program.options.checks == Checks::Off ? 0 : sizeof(Cell) / program.smallest_access;
  for (const Global& global : program.globals) {
    if (global.mode == Mode::Workgroup) bytes += program.types[global.type].size * (1 + cell_bytes);
  }
  return bytes;
}

// Variables with an explicit layout all lie at the same address.
void Workgroup::allocate_shared_memory() {
  std::vector<SharedMemory*> memories(program.globals.size());
  SharedMemory* blocks = nullptr;
  for (size_t index = 0; index < memories.size(); ++index) {
    const Global& global = program.globals[index];
    if (global.mode != Mode::Workgroup) continue;
    const bool aliased = global.is_shared_block;
    SharedMemory& memory = aliased && blocks != nullptr ? *blocks : shared_.emplace_back();
    if (aliased) blocks = &memory;
    memory.bytes.resize(std::max<size_t>(memory.bytes.size(), program.types[global.type].size));
    memory.zeroed |= !program.shader[global.variable].operands().empty();
    memories[index] = &memory;
  }
  for (SharedMemory& memory : shared_) {
    memory.shadow = {memory.bytes.size(), static_cast<uint32_t>(std::countr_zero(program.smallest_access))};
    for (size_t index = 0; index < memories.size(); ++index) {
      if (memories[index] == &memory) resources.addresses[index] = address_of_region(resources.regions.size());
    }
    resources.regions.push_back({.bytes = memory.bytes.data(),
                                 .size = memory.bytes.size(),
                                 .shadow = checks == Checks::Off ? nullptr : &memory.shadow,
                                 .shared = true});
  }
}

void Workgroup::clear_shared_memory() {
  for (SharedMemory& memory : shared_) {
    std::ranges::fill(memory.bytes, 0);
    if (checks == Checks::Off) continue;
    memory.shadow.clear();
    if (memory.zeroed) std::ranges::fill(memory.shadow.cells, Cell{.written = Written::Integer});
  }
}

std::array<uint32_t, 3> Workgroup::local_id(uint32_t invocation) const {
  const auto [width, height, depth] = program.local_size;
  return {invocation % width, invocation / width % height, invocation / width / height};
}

Subgroup& Workgroup::start_subgroup(uint32_t first_invocation) {
  if (idle_.empty()) {
    Subgroup& made = subgroups_.emplace_back(Subgroup{.workgroup = this, .lanes = program.options.subgroup_size});
    made.registers.resize(size_t{program.rows} * made.lanes);
    made.undefined.resize(program.rows);
    made.slots.resize(program.slots);
    for (Row row = 0; row < program.constants.size(); ++row)
      made.fill(row, program.constants[row], has_lane(program.undefined_constants[row], 0) ? every_lane : 0);
    for (size_t index = 0; index < program.globals.size(); ++index) {
      const Global& global = program.globals[index];
      if (!lies_in_rows(global.mode)) made.fill(global.row, resources.addresses[index]);
    }
    idle_.push_back(&made);
  }
  Subgroup& group = *idle_.back();
  idle_.pop_back();
  group.first_invocation = first_invocation;
  group.next = &program.steps[program.first_step];
  group.state = Subgroup::State::Running;
  group.active = group.present = low_mask(std::min(group.lanes, program.invocations() - first_invocation));
  group.helpers = 0;
  group.synchronised = group.acquired = 0;
  group.used_atomic = false;
  if (resources.probe != nullptr && resources.probe->on_start) resources.probe->on_start(group);
  set_built_ins(group);
  return group;
}

void Workgroup::run_slice(Subgroup& group) {
  const uint64_t allowed = std::min(slice_steps, program.options.step_limit - steps_);
  const Probe* probe = resources.probe;
  uint64_t taken = 0;
  for (; taken < allowed && group.state == Subgroup::State::Running; ++taken) {
    const Step& step = *group.next++;
    if (probe != nullptr) [[unlikely]] {
      if (probe->steps != nullptr) ++*probe->steps;
      if (probe->lanes_run != nullptr) (*probe->lanes_run)[&step - program.steps.data()] += std::popcount(group.active);
    }
    step.run(group, step);
  }
  steps_ += taken;
  if (group.state == Subgroup::State::Finished) {
    if (probe != nullptr && probe->on_finish) probe->on_finish(group);
    idle_.push_back(&group);
    std::erase(started_, &group);
  } else if (group.state == Subgroup::State::Running && steps_ == program.options.step_limit) {
    fault(group, *group.next, first_lane(group.active != 0 ? group.active : 1),
          formatted("still running at the step limit of {}; is this loop endless?", steps_));
  }
}

void Workgroup::pass_barrier() {
  const Subgroup& first = *started_.front();
  uint32_t arrived = 0;
  for (Subgroup* group : started_) {
    if (group->next == first.next) arrived += static_cast<uint32_t>(std::popcount(group->active));
    group->state = Subgroup::State::Running;
    group->used_atomic = false;
  }
  if (arrived != program.invocations() && checks != Checks::Off) {
    fault(first, first.next[-1], first_lane(first.active),
          formatted("divergent barrier: only {} of {} invocations reach it", arrived, program.invocations()));
  }
  synchronised = ++clock;
}

void Workgroup::run(std::array<uint32_t, 3> position) {
  id = position;
  steps_ = 0;
  // Only the shadows of buffers outlive a workgroup.
  clock = synchronised = checks == Checks::Track ? clock + 1 : 1;
  clear_shared_memory();
  for (uint32_t first = 0; first < program.invocations(); first += program.options.subgroup_size) {
    started_.push_back(&start_subgroup(first));
    run_slice(*started_.back());
  }
  const auto is_running = [](const Subgroup* group) { return group->state == Subgroup::State::Running; };
  std::vector<Subgroup*> round;
  while (!started_.empty()) {
    if (std::ranges::none_of(started_, is_running)) pass_barrier();
    round = started_;
    for (Subgroup* group : round) run_slice(*group);
  }
}

}  // namespace sheen::run::cpu
