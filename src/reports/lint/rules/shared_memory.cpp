// Races on shared memory. It runs a sample of one workgroup as far as indices and branches depend only on ids and
// constants, and so reports a race only when it can name two invocations that meet at one address.
#include "analysis/resources.h"
#include "ir/cases.h"
#include "ir/walk.h"
#include "reports/lint/rules/rules.h"
#include "reports/lint/sample_workgroup.h"
#include "reports/lint/shared_log.h"

namespace sheen::linting {
namespace {

bool accesses_shared(const Shader& shader, const Inst& inst) {
  return (inst.op == Op::Load || inst.op == Op::Store || is_atomic(inst.op)) &&
         mode_of(shader, pointer_of(inst)) == Mode::Workgroup;
}

struct BlockSummary {
  bool has_barrier = false;
  bool has_access = false;
  size_t size = 0;
};

// A call that was not inlined may hold a barrier.
bool is_barrier(Op op) { return op == Op::ControlBarrier || op == Op::FunctionCall; }

SideTable<BlockSummary> summarise_blocks(Shader& shader, Id function) {
  struct {
    const Shader& shader;
    SideTable<BlockSummary> found;
    std::vector<BlockSummary> open{1};

    void add(const BlockSummary& more) {
      BlockSummary& sum = open.back();
      sum = {sum.has_barrier || more.has_barrier, sum.has_access || more.has_access, sum.size + more.size};
    }
    void enter_block(Id /*block*/) { open.emplace_back(); }
    void visit(Id id) { add({is_barrier(shader.op(id)), accesses_shared(shader, shader[id]), 1}); }
    void leave_block(Id block) { add(found[block] = take_last(open)); }
  } summariser{shader, {}};
  walk(shader, body_of(shader, function), summariser);
  return std::move(summariser.found);
}

class SampleRun {
 public:
  SampleRun(Subject& subject, Id function, const SideTable<BlockSummary>& blocks)
      : shader_(subject.shader), blocks_(blocks), sample_(subject.shader, function), log_(subject, sample_) {}

  void run(Id body) {
    constexpr size_t steps_for_each_instruction = 4;
    constexpr size_t least_steps = 400;
    spare_steps_ = least_steps + steps_for_each_instruction * blocks_.get(body).size;
    run_block(body, sample_.all());
  }

 private:
  using Columns = SampleWorkgroup::Columns;

  // Bounds the recursion.
  static constexpr int deepest_block = 64;

  // Whatever is not run may have a barrier that would have been.
  void skip(Id block) {
    if (blocks_.get(block).has_barrier) log_.pass_barrier();
  }

  void run_block(Id block, Lanes active) {
    if (active == 0 || depth_ == deepest_block) return skip(block);
    ++depth_;
    for (const Id id : instructions_in(shader_, block)) {
      spare_steps_ -= spare_steps_ != 0 ? 1 : 0;
      active = step(id, active);
      if (active == 0) break;
    }
    --depth_;
  }

  // Returns the lanes that go on to the next instruction.
  Lanes step(Id id, Lanes active) {
    const Inst& inst = shader_[id];
    if (is_exit(inst.op)) return take_exit(inst, active);
    if (inst.has(Trait::Construct)) {
      if (inst.op == Op::If) run_if(inst, active);
      if (inst.op == Op::Switch) run_switch(inst, active);
      if (inst.op == Op::Loop) run_loop(id, active);
      if (inst.op == Op::Scope) run_block(body_of(shader_, id), active);
      return gather(id);
    }
    if (is_barrier(inst.op)) {
      log_.pass_barrier();
    } else if (accesses_shared(shader_, inst)) {
      log_.add(id, active);
    } else if (inst.op != Op::Param) {
      if (in_family(inst.op, Family::Shuffle | Family::Broadcast | Family::Reduction)) log_.pass_subgroup_operation();
      sample_.evaluate(id);
    }
    return active;
  }

  template <class Predicate>
  static Lanes lanes_where(const SampleWorkgroup::Column& column, Predicate holds) {
    if (column.is_uniform) return holds(column.of[0]) ? ~Lanes{0} : 0;
    Lanes lanes = 0;
    for (size_t lane = 0; lane < column.of.size(); ++lane) lanes |= Lanes{holds(column.of[lane])} << lane;
    return lanes;
  }

  // The lanes that may find a condition to be `wanted`. Those of `tid == 0 && unknown` are known well enough.
  Lanes hopeful_lanes(Id condition, bool wanted, int depth = 0) const {
    constexpr int deepest_condition = 4;
    if (const SampleWorkgroup::Column* const column = sample_.value(condition)[0])
      return lanes_where(*column, [&](uint32_t value) { return (value != 0) == wanted; });
    if (wanted && is_false_here_.get(condition)) return 0;
    const Inst& inst = shader_[condition];
    if (inst.op == Op::Param && wanted) return may_be_true_.get(condition);
    if (depth == deepest_condition) return ~Lanes{0};
    if (inst.op == Op::LogicalNot) return hopeful_lanes(inst.operand(0), !wanted, depth + 1);
    if (inst.op != Op::LogicalAnd && inst.op != Op::LogicalOr) return ~Lanes{0};
    const Lanes left = hopeful_lanes(inst.operand(0), wanted, depth + 1);
    const Lanes right = hopeful_lanes(inst.operand(1), wanted, depth + 1);
    return (inst.op == Op::LogicalAnd) == wanted ? left & right : left | right;
  }

  // Where a condition is not known, a lane takes both ways, and may bring a Param two values.
  void send(const Inst& edge, Id label, Lanes lanes) {
    if (lanes == 0) return;
    Lanes& arrived = arrived_[label];
    for (size_t index = 0; const Id param : params_of(shader_, label)) {
      const Id given = edge_values(edge)[index++];
      if (shader_.op(shader_.type_of(param)) == Op::TypeBool)
        may_be_true_[param] = (arrived != 0 ? may_be_true_.get(param) : 0) | (lanes & hopeful_lanes(given, true));
      const Columns& value = sample_.value(given);
      Columns& merged = pending_[param];
      if (arrived == 0) {
        merged = value;
      } else if (merged != value) {
        merged = (arrived & lanes) != 0 ? Columns{} : sample_.blend(lanes, value, merged);
      }
    }
    arrived |= lanes;
  }

  Lanes gather(Id label) {
    for (const Id param : params_of(shader_, label)) sample_.set(param, pending_.get(param));
    return std::exchange(arrived_[label], 0);
  }

  Lanes take_exit(const Inst& exit, Lanes active) {
    if (exit.op == Op::Exit) {
      send(exit, exit_label(exit), active);
      return 0;
    }
    const Lanes leaving = active & hopeful_lanes(exit_condition(exit), exit.op == Op::ExitIf);
    const Lanes staying = active & hopeful_lanes(exit_condition(exit), exit.op != Op::ExitIf);
    send(exit, exit_label(exit), leaving);
    return staying;
  }

  void run_guessed(Id block, Id condition, size_t arm, Lanes active) {
    const Inst& last = shader_[terminator_of(shader_, block)];
    log_.enter_guess(condition, arm, last.op == Op::Exit && exit_label(last) == shader_[block].owner());
    run_block(block, active);
    log_.leave_guess();
  }

  void run_if(const Inst& branch, Lanes active) {
    const Id condition = condition_of(branch);
    for (size_t arm = 0; arm < 2; ++arm) {
      const Id block = blocks_of(branch)[arm];
      const Lanes lanes = active & hopeful_lanes(condition, arm == 0);
      const bool was_false = std::exchange(is_false_here_[condition], arm == 1);
      sample_.value(condition)[0] != nullptr ? run_block(block, lanes) : run_guessed(block, condition, arm, lanes);
      is_false_here_[condition] = was_false;
    }
  }

  void run_switch(const Inst& branch, Lanes active) {
    const SampleWorkgroup::Column* const selector = sample_.value(condition_of(branch))[0];
    const auto listed_by = [&](Id block) {
      return lanes_where(*selector, [&](uint32_t value) { return handles_value(shader_[block], value); });
    };
    Lanes unlisted = active;
    for (const Id block : selector != nullptr ? blocks_of(branch) : Ids{}) unlisted &= ~listed_by(block);
    for (size_t arm = 0; const Id block : blocks_of(branch)) {
      const Lanes by_default = is_default_case(shader_[block]) ? unlisted : 0;
      send(shader_[block], block, selector != nullptr ? (active & listed_by(block)) | by_default : active);
      const Lanes lanes = gather(block);
      selector != nullptr ? run_block(block, lanes) : run_guessed(block, condition_of(branch), arm++, lanes);
    }
  }

  // Two iterations show what one does to the next. A reduction runs to its end, since what follows it matters too.
  void run_loop(Id loop, Lanes active) {
    constexpr int most_iterations = 11;
    const Id body = body_of(shader_, loop);
    const BlockSummary& summary = blocks_.get(body);
    send(shader_[body], body, active);
    for (int iteration = 0; (active = gather(body)) != 0; ++iteration) {
      const bool may_have_ended = (arrived_.get(loop) & active) != 0;
      const int limit = !summary.has_access || spare_steps_ == 0 ? 1
                        : summary.has_barrier && !may_have_ended ? most_iterations
                                                                 : 2;
      if (iteration < limit) {
        run_block(body, active);
        continue;
      }
      if (!may_have_ended) skip(body);
      for (const Id param : params_of(shader_, loop)) pending_[param] = {};
      arrived_[loop] |= active;
      return;
    }
  }

  const Shader& shader_;
  const SideTable<BlockSummary>& blocks_;
  SampleWorkgroup sample_;
  SharedLog log_;
  SideTable<Lanes> arrived_;       // by label
  SideTable<Columns> pending_;     // by Param, until all its lanes have arrived
  SideTable<Lanes> may_be_true_;   // by Param
  SideTable<bool> is_false_here_;  // the conditions whose else arms are being run
  size_t spare_steps_ = 0;
  int depth_ = 0;
};

}  // namespace

void check_shared_memory(Subject& subject, Id entry_point) {
  Shader& shader = subject.shader;
  if (!subject.wants(Rule::SharedRace) || global_variables(shader, modes::shared).empty()) return;
  const Id function = entry_function_of(shader[entry_point]);
  const SideTable<BlockSummary> blocks = summarise_blocks(shader, function);
  if (blocks.get(body_of(shader, function)).has_access)
    SampleRun(subject, function, blocks).run(body_of(shader, function));
}

}  // namespace sheen::linting
