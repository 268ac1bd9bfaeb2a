#include "spirv/read_function.h"

#include <algorithm>

#include "ir/branch_weights.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "passes/edit/repairs.h"
#include "support/error.h"

namespace sheen {

void FunctionReader::read(Id function, uint32_t offset, bool is_import) {
  function_ = function;
  code_.close_blocks_from(0);
  code_.begin_basic_block();
  enter(body_of(shader_, function));
  const uint32_t first_label = read_parameters(offset);
  if (is_import) {
    if (decoder_.binary.at(first_label).op != Op::FunctionEnd) fail("an imported function cannot have a body");
    builder_.emit(Op::Unreachable);
    return;
  }
  cfg_.load(first_label, offset);
  states_.assign(cfg_.size(), {});
  if (cfg_[0].phi_count != 0) fail("a function's first block cannot have a phi");
  follow(0);
  while (!tasks_.empty()) {
    const Task task = take_last(tasks_);
    run(task);
  }
  decoder_.binary.forget_place();
  if (const std::vector<Id> strays = code_.take_strays(); !strays.empty()) repair_ssa(shader_, function, strays);
}

uint32_t FunctionReader::read_parameters(uint32_t offset) {
  const std::span<const Id> types = shader_[shader_[function_].operand(0)].operands().subspan(1);
  size_t count = 0;
  RawInst raw = decoder_.binary.at(offset);
  for (; raw.op != Op::Label && raw.op != Op::FunctionEnd; raw = decoder_.binary.at(raw.end())) {
    if (raw.op != Op::FunctionParameter && !decoder_.is_debug(raw)) fail("this instruction is outside any block");
    decoder_.foresee(raw);
    if (raw.op != Op::FunctionParameter) continue;
    if (count == types.size() || decoder_.lookup(raw.word(0)) != types[count])
      fail("it does not match the function's type");
    const Id param = builder_.param(types[count++]);
    shader_[param].flags = code_.define(raw.word(1), param).flags;
  }
  if (count != types.size()) fail("the function has fewer parameters than its type");
  return raw.offset;
}

void FunctionReader::enter(Id block) {
  // A loop and its continue scope are two levels here, and a join is one more than in SPIR-V.
  if (code_.depth() > 3 * limits::nesting_depth)
    fail("control flow nests deeper than the limit of {}", limits::nesting_depth);
  code_.open_block(block);
  if (const Id owner = shader_[block].owner(); shader_.op(owner) == Op::Switch) open_cases_[owner] = block;
  builder_.move_to(block);
}

void FunctionReader::push(Job job, Id block, BlockIndex from, BlockIndex to, Id construct) {
  tasks_.push_back({job, block, code_.depth(), from, to, construct});
}

void FunctionReader::run(const Task& task) {
  switch (task.job) {
    case Job::Edge:
      code_.close_blocks_from(task.depth);
      enter(task.block);
      builder_.set_location(shader_[shader_[task.block].owner()].location());
      follow(take_edge(task.from, task.to));
      break;
    case Job::Case:
      code_.close_blocks_from(task.depth);
      enter(task.block);
      make_params(task.to);
      follow(task.to);
      break;
    case Job::Resume: resume(task); break;
    case Job::EndSwitch:
      for (const BlockIndex target : cfg_.successors(task.from)) {
        const Id label = states_[target].label;
        if (label && shader_.op(label) == Op::Block && shader_[label].owner() == task.construct)
          states_[target].label = {};
      }
      decoder_.binary.at(cfg_[task.from].terminator);
      order_cases(shader_, task.construct, fallthroughs_);
      break;
    case Job::EndLoop: states_[task.to].label = task.construct; break;
  }
}

void FunctionReader::resume(const Task& task) {
  builder_.move_to(task.block);
  if (task.to == no_block) {
    builder_.emit(Op::Unreachable);
    return;
  }
  BlockState& state = states_[task.to];
  state.label = {};
  if (state.exit_count == 0) {
    builder_.emit(Op::Unreachable);
    return;
  }
  if (dissolve_continue_scope(task.construct, task.to)) {
    code_.close_blocks_from(task.depth + 1);
  } else {
    code_.close_blocks_from(task.depth);
    make_params(task.to);
  }
  follow(task.to);
}

// Most loops reach their continue target from the end of the body alone, and need no scope for it.
bool FunctionReader::dissolve_continue_scope(Id scope, BlockIndex target) {
  if (shader_.op(scope) != Op::Scope || states_[target].exit_count != 1) return false;
  const Id body = body_of(shader_, scope);
  const Id exit = terminator_of(shader_, body);
  if (shader_.op(exit) != Op::Exit || exit_label(shader_[exit]) != scope) return false;
  shader_.move_before(scope, shader_[body].next, exit);
  shader_.remove(scope);
  values_.clear();
  values_.append(edge_values(shader_[exit]));
  values_are_new_ = false;
  shader_.remove(exit);
  return true;
}

// Translates basic blocks into the current block for as long as each leads straight to the next.
void FunctionReader::follow(BlockIndex block) {
  for (; block != no_block; block = translate_terminator(block)) {
    if (std::exchange(states_[block].translated, true)) {
      fail("control flow is not structured: %{} is entered from outside its construct", cfg_[block].label);
    }
    code_.begin_basic_block();
    Id loop;
    if (cfg_[block].continue_target != no_block) {
      loop = open_loop(block);
    } else {
      bind_phis(block);
    }
    if (cfg_[block].lead != 0) code_.translate_lead(cfg_[block].lead, cfg_[block].begin);
    code_.translate(cfg_[block].begin, cfg_[block].terminator);
    if (loop) shader_[loop].set_location(builder_.location());  // that of its OpLoopMerge
  }
}

void FunctionReader::bind_phis(BlockIndex block) {
  for (size_t index = 0; const uint32_t offset : cfg_.phi_offsets(block)) {
    const Id value = values_[index++];
    IdEntry& entry = code_.define(decoder_.binary.at(offset).word(1), value);
    entry.is_alias = !values_are_new_;
    if (values_are_new_) {
      shader_[value].flags = entry.flags;
    } else if (!shader_.is_global(value)) {
      shader_[value].flags |= entry.flags & Flag::NonUniform;
    }
  }
}

void FunctionReader::make_params(BlockIndex block) {
  values_.clear();
  values_are_new_ = true;
  for (const uint32_t offset : cfg_.phi_offsets(block)) {
    values_.push_back(builder_.param(decoder_.lookup_type(decoder_.binary.at(offset).word(0))));
  }
}

void FunctionReader::collect_edge_values(BlockIndex from, BlockIndex to) {
  values_.clear();
  values_are_new_ = false;
  for (const uint32_t offset : cfg_.phi_offsets(to)) {
    const RawInst phi = decoder_.binary.at(offset);
    values_.push_back(code_.value_of_type(cfg_.incoming(phi, from), decoder_.lookup_type(phi.word(0))));
  }
}

// Also collects the values that the exit carries.
Id FunctionReader::exit_label_for(BlockIndex from, BlockIndex to) {
  collect_edge_values(from, to);
  ++states_[to].exit_count;
  const Id label = states_[to].label;
  if (label && shader_.op(label) == Op::Block && !is_back_edge(to)) {
    Id& next_case = fallthroughs_[open_cases_[shader_[label].owner()]];
    if (next_case && next_case != label) fail("a case falls through to two others");
    next_case = label;
  }
  return label;
}

bool FunctionReader::is_back_edge(BlockIndex to) const {
  const Id label = states_[to].label;
  return label && shader_.op(label) == Op::Block && shader_.op(shader_[label].owner()) == Op::Loop;
}

// Returns the basic block to go on with, if the edge is no exit.
BlockIndex FunctionReader::take_edge(BlockIndex from, BlockIndex to) {
  const Id label = exit_label_for(from, to);
  if (!label) {
    if (cfg_[to].forward_edges > 1) fail("control flow is not structured: the paths into %{} cross", cfg_[to].label);
    return to;
  }
  if (is_back_edge(to) && label != builder_.position()) {
    fail("control flow is not structured: the back edge to %{} is not at the end of its continue construct",
         cfg_[to].label);
  }
  builder_.exit(label, values_);
  return no_block;
}

// From now on a branch to `target` leaves `construct`. Nothing does if an outer construct has claimed the target.
void FunctionReader::exits_to(BlockIndex target, Id construct) {
  if (target != no_block && states_[target].label) target = no_block;
  if (target != no_block) {
    states_[target].label = construct;
    states_[target].exit_count = 0;
  }
  push(Job::Resume, builder_.position(), no_block, target, construct);
}

void FunctionReader::open_scope(BlockIndex target, ScopeKind kind) {
  const Id scope = builder_.make_scope(kind);
  exits_to(target, scope);
  enter(body_of(shader_, scope));
}

Id FunctionReader::open_loop(BlockIndex header) {
  const CfgBlock& block = cfg_[header];
  const Id loop = builder_.make_loop(values_, decoder_.decode(decoder_.binary.at(block.merge_instruction)).literals);
  exits_to(block.merge, loop);
  push(Job::EndLoop, {}, no_block, header, states_[header].label);  // a case may begin with a loop
  states_[header].label = body_of(shader_, loop);
  enter(body_of(shader_, loop));
  make_params(header);
  bind_phis(header);
  if (block.continue_target != header) open_scope(block.continue_target, ScopeKind::Continue);
  return loop;
}

BlockIndex FunctionReader::translate_terminator(BlockIndex block) {
  const CfgBlock& source = cfg_[block];
  const bool is_selection = source.merge != no_block && source.continue_target == no_block;
  BlockIndex merge = is_selection ? source.merge : no_block;
  const uint32_t control = is_selection ? decoder_.decode(decoder_.binary.at(source.merge_instruction)).literals[0] : 0;
  if (source.first_join != no_block && is_selection) open_scope(std::exchange(merge, no_block), ScopeKind::Plain);
  for (BlockIndex join = source.first_join; join != no_block; join = cfg_[join].next_join)
    open_scope(join, ScopeKind::Plain);

  const RawInst raw = decoder_.binary.at(source.terminator);
  const Id return_type = shader_.type_of(function_);
  switch (raw.op) {
    case Op::Branch: return take_edge(block, cfg_.successors(block)[0]);
    case Op::BranchConditional: return translate_conditional(block, raw, merge, control);
    case Op::Switch: translate_switch(block, raw, merge, control); return no_block;
    case Op::ReturnValue: code_.value_of_type(raw.word(0), return_type); break;
    case Op::Return:
      if (shader_.op(return_type) != Op::TypeVoid) fail("the function must return a value");
      break;
    default: break;
  }
  code_.translate(decoder_.decode(raw));
  return no_block;
}

BlockIndex FunctionReader::translate_conditional(BlockIndex block, const RawInst& raw, BlockIndex merge,
                                                 uint32_t control) {
  const Id condition = code_.value_of_type(raw.word(0), bool_type(shader_));
  const BlockIndex if_true = cfg_.successors(block)[0];
  const BlockIndex if_false = cfg_.successors(block)[1];
  if (if_true == if_false) {
    if (merge != no_block) open_scope(merge, ScopeKind::Plain);
    return take_edge(block, if_true);
  }
  const auto weights = raw.words.size() == 5 ? std::optional(BranchWeights{raw.word(3), raw.word(4)}) : std::nullopt;
  const auto exits_forward = [&](BlockIndex target) { return states_[target].label && !is_back_edge(target); };
  if (merge == no_block && (exits_forward(if_true) || exits_forward(if_false))) {
    const bool when = exits_forward(if_true);
    const Id label = exit_label_for(block, when ? if_true : if_false);
    set_weights(shader_, builder_.exit_when(condition, when, label, values_), weights);
    return take_edge(block, when ? if_false : if_true);
  }
  const Id construct = builder_.make_if(condition, control);
  set_weights(shader_, construct, weights);
  exits_to(merge, construct);
  push(Job::Edge, else_block(shader_[construct]), block, if_false);
  push(Job::Edge, then_block(shader_[construct]), block, if_true);
  return no_block;
}

void FunctionReader::translate_switch(BlockIndex block, const RawInst& raw, BlockIndex merge, uint32_t control) {
  const Id selector = code_.value(raw.word(0));
  const Id type = shader_.type_of(selector);
  if (!type || shader_.op(type) != Op::TypeInt) fail("the selector is not an integer");
  code_.value_of_type(raw.word(0), type);

  struct Case {
    BlockIndex target;
    std::vector<uint32_t> literals;
  };
  std::vector<Case> cases;
  std::vector<uint64_t> values;
  const size_t width = cfg_.case_width(raw);
  const uint32_t mask = bit_width(shader_, type) < 32 ? (1U << bit_width(shader_, type)) - 1 : ~0U;
  for (size_t index = 0; const BlockIndex target : cfg_.successors(block)) {
    uint32_t& slot = states_[target].case_index;
    if (slot >= cases.size() || cases[slot].target != target) {
      slot = static_cast<uint32_t>(cases.size());
      cases.push_back({target, {index == 0 ? 1U : 0U}});
    }
    if (index++ == 0) continue;
    const size_t first = 2 + (index - 2) * (width + 1);
    const uint32_t low = raw.words[first] & mask;
    const uint32_t high = width == 2 ? raw.words[first + 1] : 0;
    cases[slot].literals.insert(cases[slot].literals.end(), {low, high});
    values.push_back(uint64_t{high} << 32 | low);
  }
  std::ranges::sort(values);
  if (std::ranges::adjacent_find(values) != values.end()) fail("two cases have the same value");

  std::vector<Id> blocks;
  blocks.reserve(cases.size());
  for (const Case& entry : cases) blocks.push_back(builder_.new_block({}, entry.literals));
  const Id construct = builder_.make_construct(Op::Switch, selector, blocks, {control});
  exits_to(merge, construct);
  push(Job::EndSwitch, {}, block, no_block, construct);
  for (size_t index = cases.size(); index-- > 0;) {
    const BlockIndex target = cases[index].target;
    const bool is_fallen_into = !states_[target].label && cfg_[target].forward_edges > 1;
    if (is_fallen_into) {
      collect_edge_values(block, target);
      shader_.set_operands(blocks[index], values_);
      states_[target].label = blocks[index];
    }
    push(is_fallen_into ? Job::Case : Job::Edge, blocks[index], block, target);
  }
}

}  // namespace sheen
