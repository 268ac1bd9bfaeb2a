#include "spirv/write_function.h"

#include <algorithm>

#include "analysis/continue_scope.h"
#include "ir/annotations.h"
#include "ir/branch_weights.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr size_t loop_phi_words = 7;

// Legal fallthrough stands directly in the case.
bool falls_through(const Shader& shader, Id block) {
  for (const Id id : instructions_in(shader, block)) {
    if (is_exit(shader.op(id)) && shader.op(shader.resolve(exit_label(shader[id]))) == Op::Block) return true;
  }
  return false;
}

}  // namespace

void FunctionWriter::write(Id function) {
  const Inst& inst = shader_[function];
  if (const SourceLocation& place = shader_[inst.location()]; place.file) {
    put(body_, Op::Line, {encoder_.number(place.file), place.line, place.column});
  }
  put(body_, Op::Function,
      {encoder_.number(inst.type), encoder_.number(function), inst.literal(0),
       encoder_.number(function_type_of(inst))});
  encoder_.encode_annotations(function);
  encoder_.needs.add(OperandKind::FunctionControl, inst.literal(0));
  encoder_.is_ahead[function] = false;
  const Id body = body_of(shader_, function);
  for (const Id param : params_of(shader_, body)) {
    put(body_, Op::FunctionParameter, {encoder_.number(shader_.type_of(param)), encoder_.number(param)});
    encoder_.encode_annotations(param);
  }
  if (!is_imported(shader_, function)) write_body(body);
  put(body_, Op::FunctionEnd, {});
}

void FunctionWriter::write_body(Id body) {
  current_ = encoder_.new_number();
  kind_ = BlockKind::Plain;
  put(body_, Op::Label, {current_});

  variables_.clear();
  const size_t start = body_.size();
  code_.begin_basic_block();
  walk(shader_, body, *this);
  body_.insert(body_.begin() + static_cast<ptrdiff_t>(start), variables_.begin(), variables_.end());
}

// A block has a number only if something branches to it; otherwise its header went straight to where it exits.
void FunctionWriter::enter_block(Id block) {
  const Op owner = shader_.op(shader_[block].owner());
  if ((owner == Op::If || owner == Op::Switch) && targets_.get(block).number != 0) begin_at_label(block);
}

void FunctionWriter::visit(Id id) {
  if (current_ == 0) return;
  if (!loops_.empty() && loops_.back().counter_step == id) begin_counter_step();
  switch (shader_.op(id)) {
    case Op::Param: break;
    case Op::Variable: write_variable(id); break;
    case Op::UntypedVariableKHR: encoder_.encode(variables_, id); break;
    case Op::If: write_if(id); break;
    case Op::Switch: write_switch(id); break;
    case Op::Scope: write_scope(id); break;
    case Op::Loop: write_loop(id); break;
    case Op::Exit: write_exit(id); break;
    case Op::ExitIf:
    case Op::ExitUnless: write_conditional_exit(id); break;
    default: {
      const bool is_terminator = shader_[id].has(Trait::Terminator);
      if (is_terminator) leave_loop_header();
      code_.write(id);
      if (is_terminator) current_ = 0;
    }
  }
}

void FunctionWriter::leave(Id construct) {
  if (shader_.op(construct) == Op::Loop) {
    if (!loop_repeats(shader_, construct)) {
      // SPIR-V wants a back edge even if nothing reaches it.
      begin_basic_block(encoder_.new_number(), BlockKind::Plain);
      enter_continue_construct();
      close_back_edge({});
      end_basic_block(Op::Branch, {number_of(body_of(shader_, construct))});
    }
    loops_.pop_back();
  }
  begin_at_label(construct);
  if (!loops_.empty() && loops_.back().continue_scope == construct) loops_.back().continue_target = current_;
}

uint32_t FunctionWriter::number_of(Id label) {
  uint32_t& number = targets_[label].number;
  if (number == 0) number = encoder_.new_number();
  return number;
}

// Notes that the current basic block branches to a label with the values of an edge.
uint32_t FunctionWriter::arrive(Id label, Id edge) {
  shader_.resolve_operands(shader_[edge]);
  arrivals_.push_back({edge, current_, targets_[label].last_arrival});
  targets_[label].last_arrival = static_cast<uint32_t>(arrivals_.size());
  return number_of(label);
}

void FunctionWriter::begin_basic_block(uint32_t number, BlockKind kind) {
  current_ = number;
  kind_ = kind;
  put(body_, Op::Label, {number});
  code_.begin_basic_block();
}

void FunctionWriter::begin_at_label(Id label) {
  begin_basic_block(number_of(label), BlockKind::Merge);
  if (params_of(shader_, label).empty()) return;
  SmallVector<Arrival> arrivals;
  for (uint32_t link = targets_[label].last_arrival; link != 0; link = arrivals_[link - 1].earlier) {
    arrivals.push_back(arrivals_[link - 1]);
  }
  std::ranges::reverse(arrivals);
  for (size_t index = 0; const Id param : params_of(shader_, label)) write_phi(param, index++, arrivals);
}

void FunctionWriter::write_phi(Id param, size_t index, std::span<const Arrival> arrivals) {
  const Id type = shader_.type_of(param);
  const auto value_of = [&](const Arrival& arrival) {
    return code_.unaliased(edge_values(shader_[arrival.edge])[index]);
  };
  const Id first = arrivals.empty() ? undef(shader_, type) : value_of(arrivals[0]);
  if (std::ranges::all_of(arrivals, [&](const Arrival& arrival) { return value_of(arrival) == first; })) {
    code_.alias(param, first);
    return;
  }
  SmallVector<uint32_t> words;
  words.append(Words{encoder_.number(type), encoder_.number(param)});
  for (const Arrival& arrival : arrivals) {
    if (shader_.op(value_of(arrival)) == Op::SampledImage) {
      fail("{} chooses between sampled images at run time, which SPIR-V cannot express", describe(shader_, param));
    }
    words.append(Words{encoder_.number(value_of(arrival)), arrival.from});
  }
  put(body_, Op::Phi, words);
  encoder_.encode_annotations(param);
}

void FunctionWriter::end_basic_block(Op branch, Words operands) {
  if (kind_ == BlockKind::LoopHeader) {
    OpenLoop& open = loops_.back();
    SmallVector<uint32_t> words;
    words.append(Words{number_of(open.loop), open.continue_target});
    words.append(shader_[open.loop].literals());
    open.continue_operand = body_.size() + 2;
    put(body_, Op::LoopMerge, words);
    encoder_.needs.add(OperandKind::LoopControl, shader_[open.loop].literal(0));
  }
  put(body_, branch, operands);
  current_ = 0;
  kind_ = BlockKind::Plain;
}

void FunctionWriter::end_with_conditional(const Inst& branch, Words operands) {
  SmallVector<uint32_t> words(operands);
  if (const std::optional<BranchWeights> weights = weights_of(branch))
    words.append(Words{weights->if_true, weights->if_false});
  end_basic_block(Op::BranchConditional, words);
}

// A loop's header holds its first instructions, but cannot head a second construct or end the function.
void FunctionWriter::leave_loop_header() {
  if (kind_ != BlockKind::LoopHeader) return;
  const uint32_t next = encoder_.new_number();
  end_basic_block(Op::Branch, {next});
  begin_basic_block(next, BlockKind::Plain);
}

// The exit, if a block holds nothing else.
Id FunctionWriter::sole_exit(Id block) const {
  const Id first = next_code(shader_, block);
  return shader_.op(first) == Op::Exit && params_of(shader_, block).empty() ? first : Id{};
}

// SPIR-V declares variables once, at the top: in a loop, an initializer has to become a store.
void FunctionWriter::write_variable(Id id) {
  const Inst& inst = shader_[id];
  if (inst.operands().empty() || loops_.empty()) {
    encoder_.encode(variables_, id);
    return;
  }
  encoder_.encode(variables_, id, {});
  put(body_, Op::Store, {encoder_.number(id), encoder_.number(initializer_of(inst))});
}

void FunctionWriter::write_if(Id id) {
  const Inst& inst = shader_[id];
  leave_loop_header();
  code_.write_location(inst.location());
  Id exits[2] = {sole_exit(then_block(inst)), sole_exit(else_block(inst))};
  const auto label_of = [&](Id exit) { return shader_.resolve(exit_label(shader_[exit])); };
  if (exits[0] && exits[1] && label_of(exits[0]) == label_of(exits[1])) exits[0] = {};
  const auto branch_to = [&](size_t arm) {
    return exits[arm] ? arrive(label_of(exits[arm]), exits[arm]) : number_of(inst.operand(1 + arm));
  };
  const uint32_t if_true = branch_to(0);
  const uint32_t if_false = branch_to(1);
  put(body_, Op::SelectionMerge, {number_of(id), inst.literal(0)});
  end_with_conditional(inst, {code_.use(condition_of(inst)), if_true, if_false});
}

void FunctionWriter::write_switch(Id id) {
  const Inst& inst = shader_[id];
  leave_loop_header();
  code_.write_location(inst.location());
  const Id type = shader_.type_of(inst.operand(0));
  WordList words = {code_.use(inst.operand(0)), 0};
  Id shortcut;  // a phi has one value for each predecessor, so cases can skip their block only if they agree
  bool may_be_fallen_into = false;
  for (const Id block : blocks_of(inst)) {
    Id exit = may_be_fallen_into ? Id{} : sole_exit(block);
    if (exit) shader_.resolve_operands(shader_[exit]);
    if (exit && (exit_label(shader_[exit]) != id ||
                 (shortcut && !std::ranges::equal(shader_[exit].operands(), shader_[shortcut].operands())))) {
      exit = {};
    }
    if (exit && !shortcut) arrive(id, shortcut = exit);
    const uint32_t target = exit ? number_of(id) : arrive(block, block);
    if (is_default_case(shader_[block])) words[1] = target;
    for (size_t index = 0; index < case_value_count(shader_[block]); ++index) {
      const std::span<const uint32_t> literal =
          shader_[constant_of(shader_, type, case_value(shader_[block], index))].literals();
      words.insert(words.end(), literal.begin(), literal.end());
      words.push_back(target);
    }
    may_be_fallen_into = falls_through(shader_, block);
  }
  put(body_, Op::SelectionMerge, {number_of(id), inst.literal(0)});
  end_basic_block(Op::Switch, words);
}

void FunctionWriter::write_scope(Id id) {
  if (!loops_.empty() && loops_.back().continue_scope == id) return;
  leave_loop_header();
  const uint32_t body = encoder_.new_number();
  put(body_, Op::SelectionMerge, {number_of(id), 0});
  end_basic_block(Op::Switch, {encoder_.number(uint_constant(shader_, 0)), body});
  begin_basic_block(body, BlockKind::Merge);
}

void FunctionWriter::write_loop(Id id) {
  const Id body = body_of(shader_, id);
  shader_.resolve_operands(shader_[body]);
  code_.write_location(shader_[id].location());
  const uint32_t from = current_;
  end_basic_block(Op::Branch, {number_of(body)});
  begin_basic_block(number_of(body), BlockKind::LoopHeader);
  loops_.push_back({.loop = id, .continue_scope = continue_scope_of(shader_, id), .first_phi = body_.size()});
  if (!loops_.back().continue_scope) loops_.back().counter_step = counter_step_of(shader_, id);
  for (size_t index = 0; const Id param : params_of(shader_, body)) {
    const uint32_t initial = encoder_.number(code_.unaliased(shader_[body].operand(index++)));
    put(body_, Op::Phi, {encoder_.number(shader_.type_of(param)), encoder_.number(param), initial, from, 0, 0});
    encoder_.encode_annotations(param);
  }
}

bool FunctionWriter::is_back_edge(const Inst& exit) const {
  return !loops_.empty() && exit_label(exit) == body_of(shader_, loops_.back().loop);
}

// SPIRV-Cross writes the `for` loop that WebGL 1 demands only if the step has the continue construct to itself.
void FunctionWriter::begin_counter_step() {
  const uint32_t next = encoder_.new_number();
  end_basic_block(Op::Branch, {next});
  begin_basic_block(next, BlockKind::Plain);
  loops_.back().continue_target = next;
}

// Without a continue scope, the last basic block of the body serves as the continue construct.
void FunctionWriter::enter_continue_construct() {
  OpenLoop& open = loops_.back();
  if (open.continue_target == 0) {
    if (kind_ == BlockKind::Merge) {
      const uint32_t next = encoder_.new_number();
      end_basic_block(Op::Branch, {next});
      begin_basic_block(next, BlockKind::Plain);
    }
    open.continue_target = current_;
  }
  if (kind_ != BlockKind::LoopHeader) body_[open.continue_operand] = open.continue_target;
}

// Fills in the second half of the header's phis. Without an edge, each keeps its own value.
void FunctionWriter::close_back_edge(Id edge) {
  const OpenLoop& open = loops_.back();
  for (size_t index = 0; const Id param : params_of(shader_, body_of(shader_, open.loop))) {
    const size_t end = open.first_phi + (index + 1) * loop_phi_words;
    body_[end - 2] = encoder_.number(edge ? code_.unaliased(edge_values(shader_[edge])[index]) : param);
    body_[end - 1] = current_;
    ++index;
  }
}

void FunctionWriter::write_exit(Id id) {
  const Inst& inst = shader_[id];
  if (is_back_edge(inst)) {
    enter_continue_construct();
    close_back_edge(id);
  }
  code_.write_location(inst.location());
  end_basic_block(Op::Branch, {arrive(exit_label(inst), id)});
}

// One branch serves both this exit and an Exit that follows it.
void FunctionWriter::write_conditional_exit(Id id) {
  const Inst& inst = shader_[id];
  Id other = next_code(shader_, id);
  shader_.resolve_operands(shader_[other]);
  if (shader_.op(other) != Op::Exit || exit_label(shader_[other]) == exit_label(inst)) other = {};
  if (other && is_back_edge(shader_[other])) {
    if (exit_label(inst) == loops_.back().loop) {
      enter_continue_construct();
      close_back_edge(other);
    } else {
      other = {};
    }
  }
  code_.write_location(inst.location());
  uint32_t taken = arrive(exit_label(inst), id);
  const uint32_t rest = other ? arrive(exit_label(shader_[other]), other) : encoder_.new_number();
  uint32_t not_taken = rest;
  if (inst.op == Op::ExitUnless) std::swap(taken, not_taken);
  end_with_conditional(inst, {code_.use(exit_condition(inst)), taken, not_taken});
  if (!other) begin_basic_block(rest, BlockKind::Plain);
}

}  // namespace sheen
