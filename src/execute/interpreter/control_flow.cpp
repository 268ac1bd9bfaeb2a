// Constructs, exits and calls. Lanes that leave for a label wait in its slot until the steps before it are done, so
// they reconverge wherever a construct ends.
#include <utility>

#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"
#include "ir/walk.h"

namespace sheen::run::cpu {
namespace {

// The meaning of Step::in here. With no lane left, a step goes on at its target, which is the end of its block.
enum Input : uint8_t { Slot, Condition, When, Destination };

void jump(Subgroup& group, uint64_t step) { group.next = group.workgroup->program.steps.data() + step; }

void go_on_with(Subgroup& group, const Step& step, Mask lanes) {
  group.active = lanes;
  if (lanes == 0) jump(group, step.in[Destination]);
}

void send(Subgroup& group, const Step& step, Mask lanes) {
  for (const Move& move : step.get<Moves>()) group.copy(move.to, move.from, move.rows, lanes);
  group.slots[step.in[Slot]] |= lanes;
}

void exit_all(Subgroup& group, const Step& step) { send(group, step, std::exchange(group.active, 0)); }

void exit_some(Subgroup& group, const Step& step) {
  check_use(group, step, group.undefined[step.in[Condition]], Use::Branch);
  const Mask holds = group.where(step.in[Condition]);
  const Mask leaving = step.in[When] != 0 ? holds : group.active & ~holds;
  if (leaving == 0) return;
  send(group, step, leaving);
  go_on_with(group, step, group.active & ~leaving);
}

void resume(Subgroup& group, const Step& step) {
  go_on_with(group, step, std::exchange(group.slots[step.in[Slot]], 0));
}

void repeat(Subgroup& group, const Step& step) {
  for (const Move& move : step.get<Moves>()) group.copy(move.to, move.from, move.rows);
  jump(group, step.in[Destination]);
}

struct Case {
  uint64_t value;
  uint32_t slot;
};

void choose_case(Subgroup& group, const Step& step) {
  check_use(group, step, group.undefined[step.in[Condition]], Use::Branch);
  const auto& cases = step.get<std::vector<Case>>();
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t selector = group.row(step.in[Condition])[lane];
    const auto found = std::ranges::lower_bound(cases, selector, {}, &Case::value);
    group.slots[found != cases.end() && found->value == selector ? found->slot : step.in[Slot]] |= lane_bit(lane);
  }
}

// Without recursion, one slot for each function can hold its return address.
void call(Subgroup& group, const Step& step) {
  group.slots[step.in[Slot]] = static_cast<uint64_t>(group.next - group.workgroup->program.steps.data());
  repeat(group, step);
}
void go_back(Subgroup& group, const Step& step) { jump(group, group.slots[step.in[Slot]]); }
void finish(Subgroup& group, const Step& /*step*/) { group.state = Subgroup::State::Finished; }

void reach_unreachable(Subgroup& group, const Step& step) {
  fault(group, step, first_lane(group.active), "it reaches code that is marked as unreachable");
}

class FlowDecoder {
 public:
  explicit FlowDecoder(Decoder& decoder) : decoder_(decoder), shader_(decoder.shader), program_(decoder.program) {}

  // A function's rows lie above those of everything that it calls.
  void decode_function(Id function) {
    decoder_.next_row = static_cast<Row>(program_.constants.size());
    for_each_in_function(shader_, function, [&](Id id) {
      if (shader_.op(id) == Op::FunctionCall)
        decoder_.next_row = std::max(decoder_.next_row, labels_[shader_[id].operand(0)].end_row);
    });
    function_ = function;
    end_row_ = decoder_.next_row;
    const Id body = body_of(shader_, function);
    open_label(body);
    labels_[function] = {program_.slots++, decoder_.define(function)};
    walk(shader_, body, *this);
    decoder_.emit(go_back, 0, 0, {labels_[body].slot});
    labels_[function].end_row = end_row_;
  }

  void decode_start(Id function) {
    program_.first_step = here();
    decoder_.current = {};
    for (const Global& global : program_.globals) {
      if (global.mode == Mode::Private || global.mode == Mode::Output) emit_initialiser(decoder_, global.variable);
    }
    emit_call(function, {});
    decoder_.emit(resume, 0, 0, {labels_[function].slot, 0, 0, here() + 1});
    decoder_.emit(finish);
  }

  void enter_block(Id block) {
    open_.push_back({decoder_.next_row, {}});
    const Inst& owner = shader_[shader_[block].owner()];
    labels_[block].first_step = here();
    if (owner.op == Op::Switch || (owner.op == Op::If && block == owner.operand(2))) {
      skip_if_empty(resume, {labels_[block].slot});
    } else if (owner.op == Op::If) {
      const Row condition = decoder_.row(owner.operand(0));
      skip_if_empty(exit_some, {labels_[owner.operand(2)].slot, condition, 0}, decoder_.keep(Moves{}));
    }
  }

  void leave_block(Id /*block*/) {
    for (const uint32_t step : open_.back().skips) program_.steps[step].in[Destination] = here();
    end_row_ = std::max(end_row_, decoder_.next_row);
    decoder_.next_row = open_.back().first_row;
    open_.pop_back();
  }

  void leave(Id construct) { skip_if_empty(resume, {labels_[construct].slot}); }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Param || inst.has(Trait::Weak)) return;
    decoder_.current = id;
    if (inst.has(Trait::Construct)) {
      enter_construct(id);
    } else if (is_exit(inst.op)) {
      decode_exit(inst);
    } else if (inst.op == Op::Return || inst.op == Op::ReturnValue) {
      Moves moves;
      for (const Id value : inst.operands())
        moves.push_back({labels_[function_].result, decoder_.row(value), decoder_.rows_of(value)});
      decoder_.emit(exit_all, 0, 0, {labels_[function_].slot}, decoder_.keep(std::move(moves)));
    } else if (inst.op == Op::FunctionCall) {
      const Label& callee = labels_[inst.operand(0)];
      emit_call(inst.operand(0), inst.operands().subspan(1));
      skip_if_empty(resume, {callee.slot});
      if (inst.type) decoder_.emit_moves({{decoder_.define(id), callee.result, decoder_.rows_of(id)}});
    } else if (inst.op == Op::Unreachable) {
      decoder_.emit(reach_unreachable);
    } else {
      decoder_.decode(id);
    }
  }

 private:
  struct Label {
    uint32_t slot = 0;
    Row result = 0;  // of a function
    Row end_row = 0;
    uint32_t first_step = 0;  // of a block
  };
  struct OpenBlock {
    Row first_row;
    std::vector<uint32_t> skips;
  };

  uint32_t here() const { return static_cast<uint32_t>(program_.steps.size()); }

  void skip_if_empty(Step::Action action, std::array<uint32_t, 4> in, const void* details = nullptr) {
    open_.back().skips.push_back(here());
    decoder_.emit(action, 0, 0, in, details);
  }

  void open_label(Id label) {
    labels_[label].slot = program_.slots++;
    for (const Id param : params_of(shader_, label)) decoder_.define(param);
  }

  Moves moves_to(Id label, std::span<const Id> values) {
    Moves moves;
    size_t index = 0;
    for (const Id param : params_of(shader_, label)) {
      if (index == values.size()) break;
      const Move move{decoder_.row(param), decoder_.row(values[index++]), decoder_.rows_of(param)};
      if (move.to != move.from) moves.push_back(move);
    }
    return moves;
  }

  void enter_construct(Id construct) {
    const Inst& inst = shader_[construct];
    open_label(construct);
    for (const Id block : blocks_of(inst)) {
      open_label(block);
      if (!shader_[block].operands().empty()) decoder_.emit_moves(moves_to(block, shader_[block].operands()));
    }
    if (inst.op != Op::Switch) return;
    std::vector<Case> cases;
    uint32_t otherwise = labels_[construct].slot;
    for (const Id block : blocks_of(inst)) {
      if (is_default_case(shader_[block])) otherwise = labels_[block].slot;
      for (size_t index = 0; index < case_value_count(shader_[block]); ++index)
        cases.push_back({case_value(shader_[block], index), labels_[block].slot});
    }
    std::ranges::sort(cases, {}, &Case::value);
    decoder_.emit(choose_case, 0, 0, {otherwise, decoder_.row(inst.operand(0))}, decoder_.keep(std::move(cases)));
  }

  void decode_exit(const Inst& inst) {
    const Id label = exit_label(inst);
    Moves moves = moves_to(label, edge_values(inst));
    if (shader_.op(label) == Op::Block && shader_.op(shader_[label].owner()) == Op::Loop) {
      save_overwritten(moves);
      decoder_.emit(repeat, 0, 0, {0, 0, 0, labels_[label].first_step}, decoder_.keep(std::move(moves)));
    } else if (inst.op == Op::Exit) {
      decoder_.emit(exit_all, 0, 0, {labels_[label].slot}, decoder_.keep(std::move(moves)));
    } else {
      const Row condition = decoder_.row(exit_condition(inst));
      skip_if_empty(exit_some, {labels_[label].slot, condition, inst.op == Op::ExitIf ? 1U : 0U},
                    decoder_.keep(std::move(moves)));
    }
  }

  // A loop's Params may be passed on to one another. Their rows are consecutive.
  void save_overwritten(Moves& moves) {
    Moves saves;
    for (Move& move : moves) {
      if (move.from < moves.front().to || move.from >= moves.back().to + moves.back().rows) continue;
      saves.push_back({decoder_.allocate(move.rows), move.from, move.rows});
      move.from = saves.back().to;
    }
    moves.insert(moves.begin(), saves.begin(), saves.end());
  }

  void emit_call(Id function, std::span<const Id> arguments) {
    const Id body = body_of(shader_, function);
    const Moves* moves = decoder_.keep(moves_to(body, arguments));
    decoder_.emit(call, 0, 0, {labels_[body].slot, 0, 0, labels_[body].first_step}, moves);
  }

  Decoder& decoder_;
  const Shader& shader_;
  Program& program_;
  SideTable<Label> labels_;
  std::vector<OpenBlock> open_;
  Id function_;
  Row end_row_ = 0;
};

}  // namespace

void decode_functions(Decoder& decoder, std::span<const Id> functions) {
  FlowDecoder flow(decoder);
  for (const Id function : functions) flow.decode_function(function);
  flow.decode_start(functions.back());
}

}  // namespace sheen::run::cpu
