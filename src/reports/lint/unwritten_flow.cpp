#include "reports/lint/unwritten_flow.h"

#include "analysis/memory.h"
#include "ir/walk.h"
#include "passes/link/scalars.h"
#include "reports/lint/marks.h"

namespace sheen::linting {
namespace {

class UnwrittenFlow {
 public:
  explicit UnwrittenFlow(Shader& shader) : shader_(shader), numbers_(shader) {}

  std::vector<UnwrittenUse> run(Id function) {
    constexpr int most_rounds = 3;
    // Each round knows what the last one found at the ends of loops.
    for (round_ = 1; round_ <= most_rounds && std::exchange(needs_round_, false); ++round_) {
      uses_.clear();
      open_ = {{function, 0, 0}};
      walk(shader_, body_of(shader_, function), *this);
    }
    return std::move(uses_);
  }

  void enter_block(Id block) {
    const Id owner = shader_[block].owner();
    if (shader_.op(owner) == Op::Scope || shader_.op(owner) == Op::Function) return;
    region_ = open_.back().region;
    if (shader_.op(owner) == Op::Loop) return enter_loop(block);
    arrive(block, block);
    region_ = ++region_count_;
    settle(block);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Construct)) {
      if (inst.op == Op::If || inst.op == Op::Switch) use(id, condition_of(inst));
      labels_[id].depth = static_cast<uint32_t>(open_.size());
      open_.push_back({id, region_, static_cast<uint32_t>(open_.size())});
    } else if (is_exit(inst.op)) {
      visit_exit(id, inst);
    } else if (const Mark mark = mark_of(inst); mark != Mark::None) {
      visit_mark(id, mark);
    } else if (inst.op != Op::Param) {
      if (inst.has(Trait::Terminator)) open_.back().outermost_exit = 0;
      visit_code(id, inst);
    }
  }

  void leave(Id construct) {
    const Open closed = take_last(open_);
    region_ = closed.test_region;
    if (closed.test) arrive(closed.test, construct, true);
    region_ = closed.outermost_exit >= open_.size() ? closed.region : ++region_count_;
    open_.back().outermost_exit = std::min(open_.back().outermost_exit, closed.outermost_exit);
    if (outermost_loop_ == construct) outermost_loop_ = {};
    settle(construct);
  }

 private:
  struct Open {
    Id construct;
    uint32_t region;          // around it
    uint32_t outermost_exit;  // the least depth that something within it leaves for
    Id test;                  // a loop's first exit
    uint32_t test_region = 0;
  };
  struct Label {
    uint32_t depth = 0;
    int round = 0;  // in which an edge last arrived
  };
  // Of a variable that is still in memory, because it has a run-time index.
  struct Memory {
    Id mark;
    int written_in_round = 0;
    Id first_writing_loop;
  };

  bool is_followed(Id type) const { return numbers_.count(type) != 0 && numbers_.count(type) <= 64; }
  Scalars all_of(Id type) const { return is_followed(type) ? low_mask(numbers_.count(type)) : ~Scalars{0}; }

  Unwritten state_of(Id value) const {
    Unwritten state = states_.get(value);
    if (state.region != region_) state.likely = state.certain;
    state.region = region_;
    return state;
  }

  void add_use(Id user, Id value) { uses_.push_back({user, state_of(value), all_of(shader_.type_of(value))}); }
  void use(Id user, Id value) {
    if (states_.get(value).possible != 0) add_use(user, value);
  }

  void visit_mark(Id id, Mark mark) {
    const Inst& inst = shader_[id];
    if (mark == Mark::Delivery) {
      if (!is_undef(shader_, inst.operand(0))) add_use(id, inst.operand(0));
    } else if (mark == Mark::Read) {
      // Once variables are values, all the reads of one are the same value. The latest is the one that gets used.
      if (const Id source = states_.get(inst.operand(0)).mark;
          source && marked_variable(shader_[source]) == marked_variable(inst) &&
          !states_.get(inst.operand(0)).is_computed)
        states_[inst.operand(0)].read = id;
    } else if (inst.type) {
      const Scalars all = all_of(inst.type);
      states_[id] = {.certain = all, .likely = all, .possible = all, .mark = id};
    }
  }

  void visit_code(Id id, const Inst& inst) {
    if (inst.has(Trait::Reads | Trait::Writes)) visit_memory(id, inst);
    if (!any_id(inst.operands(), [&](Id operand) { return states_.get(operand).possible != 0; })) {
      if (inst.op != Op::Load && states_.get(id).possible != 0) states_[id] = {};
    } else if (inst.op == Op::Store) {
      const Id value = stored_value(inst);
      // HLSL copies a payload out before the shader that is to fill it runs.
      const Mode mode = mode_of(shader_, pointer_of(inst));
      const bool is_local = mode == Mode::Function || mode == Mode::RayPayloadKHR || mode == Mode::CallableDataKHR;
      // A struct may well have members that nobody reads.
      const bool is_whole = states_.get(value).certain == all_of(shader_.type_of(value));
      if (is_local ? states_.get(value).is_computed : is_whole || !is_aggregate(shader_, shader_.type_of(value)))
        use(id, value);
    } else if (inst.has(Trait::Reads | Trait::Writes) || is_access_chain(inst.op) || !inst.type) {
      // What is not understood may ignore its operand.
      const bool is_understood = inst.op != Op::FunctionCall && !inst.has(Trait::Unlisted);
      for (const Id operand : is_understood ? inst.operands() : Ids{}) use(id, operand);
    } else {
      states_[id] = result_of(inst);
    }
  }

  // Any write counts for all of such a variable, and for all of a loop.
  void visit_memory(Id id, const Inst& inst) {
    for (const Id operand : inst.operands()) {
      if (shader_.op(operand) != Op::Variable && !is_access_chain(shader_.op(operand))) continue;
      const Id variable = root_of(shader_, operand);
      if (shader_.is_global(variable)) continue;
      Memory& memory = memories_[variable];
      if (inst.op == Op::Load) {
        const bool loop_may_write = outermost_loop_ && (round_ == 1 || memory.first_writing_loop == outermost_loop_);
        const bool is_written = memory.written_in_round == round_ || loop_may_write;
        const Scalars all = memory.mark && !is_written ? all_of(inst.type) : 0;
        states_[id] = {.certain = all, .likely = all, .possible = all, .mark = memory.mark};
        needs_round_ |= round_ == 1 && memory.mark && memory.written_in_round != round_;
      } else if (inst.op == Op::Store && mark_of(shader_[stored_value(inst)]) != Mark::None) {
        memory.mark = stored_value(inst);
      } else if (std::exchange(memory.written_in_round, round_) != round_) {
        memory.first_writing_loop = outermost_loop_;
      }
    }
  }

  Unwritten result_of(const Inst& inst) const {
    const Scalars all = all_of(inst.type);
    const auto moved = [&](size_t operand, uint32_t from, uint32_t count, uint32_t to) {
      return state_of(inst.operand(operand)).mapped([&](Scalars set) { return (set >> from & low_mask(count)) << to; });
    };
    const auto count_in = [&](size_t operand) { return numbers_.count(shader_.type_of(inst.operand(operand))); };
    const Id first_type = shader_.type_of(inst.operand(0));
    Unwritten result;
    switch (inst.op) {
      case Op::CompositeExtract:
        if (!is_followed(first_type)) return state_of(inst.operand(0)).mapped([&](Scalars set) { return set & all; });
        return moved(0, numbers_.first(first_type, inst.literals()), numbers_.count(inst.type), 0);
      case Op::CompositeInsert: {
        if (!is_followed(inst.type)) return {};
        const uint32_t first = numbers_.first(inst.type, inst.literals());
        result = state_of(inst.operand(1)).mapped([&](Scalars set) { return set & ~(low_mask(count_in(0)) << first); });
        result |= moved(0, 0, count_in(0), first);
        return result;
      }
      case Op::CompositeConstruct:
        for (uint32_t index = 0, first = 0; is_followed(inst.type) && index < inst.operands().size();
             first += count_in(index++))
          result |= moved(index, 0, count_in(index), first);
        return result;
      case Op::VectorShuffle:
        for (uint32_t lane = 0; lane < inst.literals().size() && is_followed(inst.type); ++lane) {
          const uint32_t from = inst.literal(lane);
          if (from < count_in(0) + count_in(1))
            result |= from < count_in(0) ? moved(0, from, 1, lane) : moved(1, from - count_in(0), 1, lane);
        }
        return result;
      case Op::CopyObject:
      case Op::CopyLogical: return state_of(inst.operand(0));
      case Op::VectorInsertDynamic: return {};
      default: return computed_by(inst);
    }
  }

  Unwritten computed_by(const Inst& inst) const {
    const Scalars all = all_of(inst.type);
    const bool keeps_places =
        inst.has(Trait::Componentwise) || in_family(inst.op, Family::Scaling | Family::Derivative) ||
        in_family(inst.op, Family::Shuffle | Family::Broadcast | Family::Reduction) || inst.op == Op::Bitcast;
    Unwritten result;
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      const Id operand = inst.operand(index);
      if (states_.get(operand).possible == 0) continue;
      Unwritten part = state_of(operand);
      const Scalars whole = all_of(shader_.type_of(operand));
      // One operand may say whether the other counts.
      const bool is_guarded = (inst.op == Op::Select && index != 0) || inst.op == Op::LogicalAnd ||
                              inst.op == Op::LogicalOr ||
                              (inst.op == Op::VectorExtractDynamic && part.certain != whole);
      if (is_guarded) part.certain = part.likely = 0;
      result |= keeps_places && whole == all ? part : part.mapped([&](Scalars set) { return set != 0 ? all : 0; });
    }
    result.is_computed = true;
    result.spoiled |= result.certain;
    return result;
  }

  void visit_exit(Id id, const Inst& inst) {
    if (is_conditional_exit(inst.op)) use(id, exit_condition(inst));
    const Id label = exit_label(inst);
    Open& innermost = open_.back();
    innermost.outermost_exit = std::min(innermost.outermost_exit, labels_.get(construct_of(shader_, label)).depth);
    if (shader_.op(label) == Op::Block && shader_.op(shader_[label].owner()) == Op::Loop) {
      for (size_t index = 0; const Id param : params_of(shader_, label)) {
        const Unwritten state = state_of(edge_values(inst)[index++]);
        needs_round_ |= round_ == 1 ? state.possible != 0 : state.spoiled != 0;
        repeated_[param] = state;
      }
      return;
    }
    if (label == innermost.construct && shader_.op(label) == Op::Loop && !innermost.test) {
      innermost.test = id;  // it arrives once the loop's body has been seen
      innermost.test_region = region_;
      return;
    }
    arrive(id, label);
    if (is_conditional_exit(inst.op)) region_ = ++region_count_;
  }

  // What the loop goes on to write is unwritten only in its first iteration, which a branch may single out.
  void enter_loop(Id body) {
    if (!outermost_loop_) outermost_loop_ = shader_[body].owner();
    const uint32_t inner_region = ++region_count_;
    for (size_t index = 0; const Id param : params_of(shader_, body)) {
      Unwritten state = state_of(shader_[body].operand(index++));
      needs_round_ |= state.possible != 0;
      state.likely = state.certain;
      if (round_ > 1) state.certain &= repeated_.get(param).certain;
      if (state.possible == 0) state.mark = repeated_.get(param).mark;
      state.possible |= repeated_.get(param).possible;
      // The first round takes too much for certain, so what it finds to be spoiled is not carried round the loop.
      if (const Scalars spoiled = repeated_.get(param).spoiled; spoiled != 0 && round_ > 2)
        state |= {.possible = spoiled,
                  .spoiled = spoiled,
                  .is_computed = true,
                  .mark = repeated_.get(param).mark,
                  .read = repeated_.get(param).read};
      state.region = inner_region;
      states_[param] = state;
      loop_of_[param] = shader_[body].owner();
    }
    region_ = inner_region;
  }

  // As in `if (x == 0) ... else if (x == 1) ...`, which may well have a case for every value that occurs.
  bool continues_cases(Id outer, Id inner) const {
    if (shader_.op(outer) != Op::If || shader_.op(inner) != Op::If) return false;
    const Inst& first = shader_[condition_of(shader_[outer])];
    const Inst& second = shader_[condition_of(shader_[inner])];
    if (first.op == Op::SpecConstantOp && second.op == Op::SpecConstantOp) return true;
    return is_comparison(first.op) && is_comparison(second.op) &&
           std::ranges::count(second.operands(), first.operand(0)) != 0;
  }

  // Loops are taken to run at least once, and to find what they look for.
  Unwritten state_on_edge(Id value, Id label, bool is_test) const {
    Unwritten state = state_of(value);
    if (continues_cases(label, state.path)) state.likely = state.certain;
    if (shader_.op(label) != Op::Loop) return state;
    if (is_test && loop_of_.get(value) == label) {
      const Unwritten before = state;
      state = repeated_.get(value);
      state |= {.possible = before.possible, .mark = before.mark};
    }
    if (!state.is_computed) state.likely = state.certain;
    return state;
  }

  // Whether the source spells out the path that an edge ends. A switch may well have a case for every value that
  // occurs.
  bool is_deliberate(Id edge, Id label) const {
    if (shader_.op(label) != Op::Switch) return shader_.op(label) != Op::Loop;
    const Inst& before = shader_[previous_code(shader_, edge)];
    return before.op != Op::Block || before.owner() != label || !is_default_case(before);
  }

  void arrive(Id edge, Id label, bool is_test = false) {
    const bool is_first = std::exchange(labels_[label].round, round_) != round_;
    for (size_t index = 0; const Id param : params_of(shader_, label)) {
      const Id value = edge_values(shader_[edge])[index++];
      const Scalars next = is_test ? repeated_.get(value).possible : 0;
      if ((states_.get(value).possible | next | states_.get(param).possible) == 0) continue;
      Unwritten state = state_on_edge(value, label, is_test);
      const Scalars certain = state.certain;
      if (certain != 0) state.path = shader_.op(label) == Op::If ? label : edge;
      if (!state.is_computed && !is_deliberate(edge, label)) state.likely = 0;
      state.certain = 0;
      Unwritten& merged = states_[param];
      const Scalars so_far = is_first ? ~Scalars{0} : std::exchange(merged.certain, 0);
      if (is_first) merged = {};
      merged |= state;
      merged.certain = so_far & certain;
    }
  }

  void settle(Id label) {
    for (const Id param : params_of(shader_, label)) {
      if (states_.get(param).possible == 0) continue;
      states_[param].likely |= states_[param].certain;
      states_[param].region = region_;
    }
  }

  Shader& shader_;
  linking::ScalarNumbers numbers_;
  SideTable<Unwritten> states_;
  SideTable<Unwritten> repeated_;  // what a loop's Param receives for the next iteration
  SideTable<Id> loop_of_;
  SideTable<Label> labels_;
  SideTable<Memory> memories_;
  std::vector<Open> open_;
  std::vector<UnwrittenUse> uses_;
  Id outermost_loop_;
  uint32_t region_ = 0;
  uint32_t region_count_ = 0;
  int round_ = 0;
  bool needs_round_ = true;
};

}  // namespace

std::vector<UnwrittenUse> find_unwritten_uses(Shader& shader, Id function) {
  return UnwrittenFlow(shader).run(function);
}

}  // namespace sheen::linting
