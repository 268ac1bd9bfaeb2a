#include "passes/specialize/code_copier.h"

#include "ir/cases.h"
#include "ir/constants.h"
#include "ir/control_flow.h"
#include "ir/eval/constant.h"

namespace sheen {

Id CodeCopier::declare(Id function) { return copy_with_blocks(function); }

void CodeCopier::define(Id function) {
  const Id body = body_of(source_, function);
  position_ = globals_.copy_of(body);
  for (Id id = source_[body].next; id || !open_.empty();) {
    if (id)
      id = copy(id);
    else
      id = open_.back().blocks_left.empty() ? leave_construct() : enter_next_block();
  }
}

Id CodeCopier::copy(Id id) {
  const Inst& inst = source_[id];
  if (inst.op == Op::Block) return {};
  if (inst.has(Trait::Construct)) return enter_construct(id);
  if (is_exit(inst.op)) return copy_exit(id);
  const Id type = globals_.copy_of(inst.type);
  copy_operands(inst.operands());
  const Id value = fold(inst, type);
  if (value) {
    globals_.map(id, value);
    return inst.next;
  }
  const Id copy = append(id, inst.op, type, inst.literals());
  if (has_like_operands(inst)) target_[copy].set_novelty(inst.novelty());
  globals_.map(id, copy);
  globals_.annotate_later(id);
  return inst.next;
}

// An operand that was fixed, folded or forwarded seldom keeps its op.
bool CodeCopier::has_like_operands(const Inst& original) const {
  return std::ranges::equal(original.operands(), operands_,
                            [&](Id before, Id after) { return source_.op(before) == target_.op(after); });
}

Id CodeCopier::fold(const Inst& inst, Id type) {
  if (const Id value = globals_.fit_to_lengths(inst.op, type, operands_, inst.literals())) return value;
  if (!type || operands_.empty() || inst.flags.any(Flag::Pinned | Flag::NonUniform)) return {};
  if (!target_[operands_[0]].has(Trait::Constant) && inst.op != Op::LogicalAnd && inst.op != Op::LogicalOr) return {};
  return evaluate_partly(target_, inst.op, type, operands_, inst.literals(), inst.flags);
}

Id CodeCopier::copy_exit(Id id) {
  const Inst& exit = source_[id];
  const Id label = exit_label(exit);
  Op op = exit.op;
  if (is_conditional_exit(op)) {
    if (const std::optional<uint64_t> holds = scalar_bits(target_, globals_.copy_of(exit_condition(exit)))) {
      if ((*holds != 0) != (op == Op::ExitIf)) return exit.next;
      op = Op::Exit;
    }
  }
  if (arrivals_[label].count++ == 0) arrivals_[label].first = id;
  if (open_.back().construct == label && !open_.back().copy) return {};
  operands_.clear();
  operands_.push_back(globals_.copy_of(label));
  if (op != Op::Exit) operands_.push_back(globals_.copy_of(exit_condition(exit)));
  for (const Id value : edge_values(exit)) operands_.push_back(globals_.copy_of(value));
  append(id, op, {}, op == exit.op ? Words(exit.literals()) : Words());
  return op == Op::Exit ? Id{} : exit.next;
}

Id CodeCopier::only_live_block(const Inst& construct) {
  if (construct.op != Op::If && construct.op != Op::Switch) return {};
  const std::optional<uint64_t> selector = scalar_bits(target_, globals_.copy_of(construct.operand(0)));
  if (!selector) return {};
  if (construct.op == Op::If) return construct.operand(*selector != 0 ? 1 : 2);
  const std::span<const Id> cases = blocks_of(construct);
  const auto chosen = find_case(source_, cases, *selector);
  if (chosen == cases.end()) return {};
  const bool falls_through = chosen + 1 != cases.end() && blueprint_.has_early_exit.get(chosen[1]);
  return falls_through ? Id{} : *chosen;
}

Id CodeCopier::enter_construct(Id construct) {
  const Inst& inst = source_[construct];
  if (const Id block = only_live_block(inst)) return enter_only_block(construct, block);
  const Id copy = copy_with_blocks(construct);
  target_.insert_before(position_, copy);
  open_.push_back({construct, copy, blocks_of(inst), position_});
  return enter_next_block();
}

Id CodeCopier::enter_only_block(Id construct, Id block) {
  map_params(block, source_[block].operands());
  open_.push_back({construct, {}, {}, position_});
  if (blueprint_.has_early_exit.get(construct)) {
    const Id body = target_.create(Op::Block);
    operands_.clear();
    operands_.push_back(body);
    const Id scope = append(construct, Op::Scope, {}, {static_cast<uint32_t>(ScopeKind::Plain)});
    target_[body].set_owner(scope);
    globals_.map(construct, scope);
    open_.back().copy = scope;
    position_ = body;
  }
  return after_params(source_, block);
}

Id CodeCopier::enter_next_block() {
  std::span<const Id>& blocks = open_.back().blocks_left;
  const Id block = blocks.front();
  blocks = blocks.subspan(1);
  position_ = globals_.copy_of(block);
  return source_[block].next;
}

Id CodeCopier::leave_construct() {
  const Open open = take_last(open_);
  position_ = open.position_after;
  const Arrivals arrivals = arrivals_.get(open.construct);
  if (!open.copy) {
    if (arrivals.count == 0) return {};
    map_params(open.construct, edge_values(source_[arrivals.first]));
    return after_params(source_, open.construct);
  }
  for (size_t index = 0; const Id param : params_of(source_, open.construct)) {
    copy(param);
    if (arrivals.count != 1) continue;
    const Id value = globals_.copy_of(edge_values(source_[arrivals.first])[index++]);
    // Its annotations are copied later, to what it is mapped to.
    if (target_[value].has(Trait::Constant) && !source_.first_annotation(param)) globals_.map(param, value);
  }
  if (arrivals.count != 0) return after_params(source_, open.construct);
  target_.insert_before(position_, target_.create(Op::Unreachable));
  return {};
}

void CodeCopier::copy_operands(Ids operands) {
  operands_.clear();
  for (const Id operand : operands) operands_.push_back(globals_.copy_of(operand));
}

void CodeCopier::map_params(Id label, Ids values) {
  for (size_t index = 0; const Id param : params_of(source_, label)) {
    const Id value = globals_.copy_of(values[index++]);
    if (source_[param].flags.any(Flag::NonUniform) && !target_.is_global(value) && target_.op(value) != Op::Variable)
      target_[value].flags |= Flag::NonUniform;
    globals_.map(param, value);
  }
}

Id CodeCopier::append(Id original, Op op, Id type, Words literals) {
  const Id copy = target_.create(op, type, operands_, literals, source_[original].flags);
  target_[copy].set_location(globals_.copy_of(source_[original].location()));
  target_.insert_before(position_, copy);
  return copy;
}

// All blocks at once, since a case may name the next.
Id CodeCopier::copy_with_blocks(Id owner) {
  const Inst& inst = source_[owner];
  for (const Id block : blocks_of(inst)) {
    copy_operands(source_[block].operands());
    globals_.map(block, target_.create(Op::Block, {}, operands_, source_[block].literals()));
  }
  const Id type = globals_.copy_of(inst.type);
  copy_operands(inst.operands());
  const Id copy = target_.create(inst.op, type, operands_, inst.literals(), inst.flags);
  globals_.map(owner, copy);
  globals_.annotate_later(owner);
  target_[copy].set_location(globals_.copy_of(inst.location()));
  for (const Id block : blocks_of(target_[copy])) target_[block].set_owner(copy);
  return copy;
}

}  // namespace sheen
