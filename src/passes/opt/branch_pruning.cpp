#include "passes/opt/branch_pruning.h"

#include <algorithm>
#include <utility>

#include "analysis/continue_scope.h"
#include "analysis/shared_accesses.h"
#include "ir/branch_weights.h"
#include "ir/cases.h"
#include "ir/constants.h"
#include "passes/edit/reroute.h"

namespace sheen {
namespace {

// A branch on Undef may go either way.
std::optional<uint64_t> known_choice(const Shader& shader, Id value) {
  return is_undef(shader, value) ? 0 : scalar_bits(shader, value);
}

// A case that nothing can fall into any more.
void make_plain_block(Shader& shader, Id block) {
  replace_params(shader, block, edge_values(shader[block]));
  shader.reshape(block, {}, {});
}

// Drivers run the first arm first, and join neighbouring ifs that have one condition whatever they do.
bool may_swap_arms(const Shader& shader, const Inst& branch) {
  MemoryModel memory(shader);
  return !shared_accesses_from(shader, memory, shader[then_block(branch)].next).any();
}

}  // namespace

void BranchPruning::visit(Id id) {
  const Inst& inst = shader_[id];
  if (prunes_) {
    if (inst.op == Op::If) prune_if(id);
    if (inst.op == Op::Switch) prune_switch(id);
    if (is_conditional_exit(inst.op)) prune_conditional_exit(id);
    if (inst.op == Op::Exit) prune_exit(id);
  }
  if (is_exit(inst.op)) add_edge(id, exit_label(inst));
}

void BranchPruning::keep_only(Id construct, Id block) {
  make_plain_block(shader_, block);
  shader_[construct].op = Op::Scope;
  shader_.reshape(construct, {block}, {static_cast<uint32_t>(ScopeKind::Plain)});
  progress = true;
}

void BranchPruning::prune_if(Id id) {
  Inst& inst = shader_[id];
  if (const Inst& condition = shader_[condition_of(inst)];
      condition.op == Op::LogicalNot && may_swap_arms(shader_, inst)) {
    condition_of(inst) = condition.operand(0);
    std::swap(then_block(inst), else_block(inst));
    if (const std::optional<BranchWeights> weights = weights_of(inst)) set_weights(shader_, id, weights->inverted());
    progress = true;
  }
  if (const std::optional<uint64_t> known = known_choice(shader_, inst.operand(0)))
    keep_only(id, inst.operand(*known != 0 ? 1 : 2));
}

// The chosen case and those that it falls into become nested scopes, the first innermost.
void BranchPruning::prune_switch(Id id) {
  const std::span<const Id> cases = blocks_of(shader_[id]);
  const std::optional<uint64_t> known = cases.size() == 1 ? 0 : known_choice(shader_, shader_[id].operand(0));
  if (!known) return;
  auto chosen = find_case(shader_, cases, *known);
  Id body = *chosen;
  shader_.resolve_operands(shader_[body]);
  auto last = chosen;
  while (last + 1 != cases.end() && !exits_in_block(shader_, *last, *(last + 1)).empty()) ++last;
  while (chosen != last) {
    const Id next = *++chosen;
    make_plain_block(shader_, body);
    const Id outer = shader_.create(Op::Block);
    const Id scope =
        Builder(shader_, outer).make_construct(Op::Scope, {}, {body}, {static_cast<uint32_t>(ScopeKind::Plain)});
    shader_.move_before(outer, shader_[next].next, terminator_of(shader_, next));
    shader_.replace(next, scope);
    body = outer;
  }
  shader_[body].set_owner(id);
  keep_only(id, body);
}

void BranchPruning::prune_conditional_exit(Id id) {
  Inst& inst = shader_[id];
  if (const Inst& condition = shader_[exit_condition(inst)]; condition.op == Op::LogicalNot) {
    exit_condition(inst) = condition.operand(0);
    inst.op = inst.op == Op::ExitIf ? Op::ExitUnless : Op::ExitIf;
    progress = true;
  }
  const std::optional<uint64_t> known = scalar_bits(shader_, exit_condition(inst));
  if (!known) return;
  if ((*known != 0) == (inst.op == Op::ExitIf)) {
    truncate_block(shader_, inst.next);
    Builder(shader_, id).exit(exit_label(inst), edge_values(inst));
  }
  shader_.remove(id);
  progress = true;
}

// A conditional exit is pointless when the same exit follows it.
void BranchPruning::prune_exit(Id id) {
  const Inst& inst = shader_[id];
  for (Id before = previous_code(shader_, id); is_conditional_exit(shader_.op(before));
       before = previous_code(shader_, id)) {
    shader_.resolve_operands(shader_[before]);
    if (exit_label(shader_[before]) != exit_label(inst) ||
        !std::ranges::equal(edge_values(shader_[before]), edge_values(inst)))
      return;
    shader_.remove(before);
    progress = true;
  }
}

void BranchPruning::add_edge(Id edge, Id label) {
  nodes_[edge].earlier_edge = std::exchange(nodes_[label].last_edge, edge);
}

BranchPruning::EdgeList BranchPruning::edges_to(Id label) const {
  EdgeList edges;
  for (Id edge = nodes_.get(label).last_edge; edge; edge = nodes_.get(edge).earlier_edge) {
    if (shader_[edge].removed()) continue;
    shader_.resolve_operands(shader_[edge]);
    edges.push_back(edge);
  }
  return edges;
}

void BranchPruning::enter_block(Id block) {
  if (shader_[block].operands().empty()) return;
  add_edge(block, block);
  if (shader_.op(shader_[block].owner()) == Op::Switch) simplify_params(block, edges_to(block));
}

bool BranchPruning::will_inline(Id block) const {
  const Id owner = shader_[block].owner();
  if (!prunes_ || shader_.op(owner) != Op::Scope) return false;
  const EdgeList edges = edges_to(owner);
  return edges.size() == 1 && edges[0] == terminator_of(shader_, block);
}

void BranchPruning::forward(Id param, Id value) {
  forwarded.push_back({param, value});
  shader_.replace(param, value);
  progress = true;
}

void BranchPruning::forward_all(Id label, Id edge) {
  for (size_t index = 0; const Id param : params_of(shader_, label))
    forward(param, edge_values(shader_[edge])[index++]);
}

// The one value that a Param has, apart from itself and Undef, provided that it is visible outside the construct.
Id BranchPruning::sole_value(Id label, Id param, size_t index, const EdgeList& edges) const {
  Id sole;
  for (const Id edge : edges) {
    const Id value = shader_.resolve(edge_values(shader_[edge])[index]);
    if (value == param || value == sole || is_undef(shader_, value)) continue;
    if (sole) return {};
    sole = value;
  }
  if (!sole) return undef(shader_, shader_.type_of(param));
  const uint32_t order = nodes_.get(sole).order;
  return shader_.is_global(sole) || (order != 0 && order < nodes_.get(construct_of(shader_, label)).order) ? sole
                                                                                                           : Id{};
}

void BranchPruning::simplify_params(Id label, const EdgeList& edges) {
  if (!forwards_params_) return;
  struct Kept {
    Id param;
    size_t index;
    uint32_t hash;
  };
  constexpr size_t longest_twin_search = 32;
  SmallVector<Kept> kept;
  size_t index = 0;
  for (const Id param : params_of(shader_, label)) {
    const bool is_pinned = shader_[param].flags.any(Flag::Pinned);
    Id value = is_pinned ? Id{} : sole_value(label, param, index, edges);
    uint32_t hash = 0;
    for (const Id edge : edges) hash = mix_hash(hash, edge_values(shader_[edge])[index].index);
    for (size_t back = 1; !value && !is_pinned && back <= std::min<size_t>(kept.size(), longest_twin_search); ++back) {
      const size_t other = kept.size() - back;
      const auto agrees = [&](Id edge) {
        return edge_values(shader_[edge])[index] == edge_values(shader_[edge])[kept[other].index];
      };
      if (kept[other].hash == hash && shader_[kept[other].param].flags == shader_[param].flags &&
          std::ranges::all_of(edges, agrees)) {
        value = kept[other].param;
      }
    }
    value ? forward(param, value) : kept.push_back({param, index, hash});
    ++index;
  }
  if (kept.size() == index) return;
  for (const Id edge : edges) {
    const std::span<Id> values = edge_values(shader_[edge]);
    for (size_t position = 0; position < kept.size(); ++position) values[position] = values[kept[position].index];
    shader_.truncate_operands(edge, first_edge_value(shader_.op(edge)) + kept.size());
  }
}

// A loop whose header branches straight to its continue block is read as a scope that is left on a condition, and else
// leaves the loop. With the two exits swapped, the scope is needless and the loop's test is in plain sight.
void BranchPruning::swap_last_exits(Id scope) {
  const EdgeList edges = edges_to(scope);
  const Id last = terminator_of(shader_, body_of(shader_, scope));
  if (edges.size() != 1 || shader_.op(last) != Op::Exit || edges[0] != previous_code(shader_, last)) return;
  const Inst& conditional = shader_[edges[0]];
  const Id label = exit_label(shader_[last]);
  Builder builder(shader_, last);
  const Id swapped = builder.exit_when(exit_condition(conditional), conditional.op == Op::ExitUnless, label,
                                       edge_values(shader_[last]));
  set_weights(shader_, swapped, weights_of(conditional));
  add_edge(swapped, label);
  add_edge(builder.exit(scope, edge_values(conditional)), scope);
  shader_.remove(edges[0]);
  shader_.remove(last);
}

void BranchPruning::leave(Id construct) {
  const Inst& inst = shader_[construct];
  if (inst.op == Op::Scope && prunes_) swap_last_exits(construct);
  const EdgeList edges = edges_to(construct);
  if (inst.op == Op::Scope && will_inline(body_of(shader_, construct))) {
    forward_all(construct, edges[0]);
    inline_scope(shader_, construct);
    progress = true;
    return;
  }
  if (inst.op == Op::Loop) {
    const Id body = body_of(shader_, construct);
    if (!shader_[body].operands().empty()) simplify_params(body, edges_to(body));
    if (prunes_ && !loop_repeats(shader_, construct)) {
      loop_to_scope(shader_, construct);
      progress = true;
    }
  }
  simplify_params(construct, edges);
  if (!prunes_) return;
  if (edges.empty() &&
      (shader_.op(next_code(shader_, construct)) != Op::Unreachable || shader_.op(inst.next) == Op::Param)) {
    Builder builder(shader_, construct);
    builder.move_to(truncate_block(shader_, inst.next));
    builder.emit(Op::Unreachable);
    progress = true;
  }
  if (inst.op == Op::If) straighten_if(construct, edges);
  if (inst.op == Op::Scope && edges.empty()) replace_with_block(construct, body_of(shader_, construct));
}

// For a construct whose end is reached only by `block`'s terminator, or not at all.
void BranchPruning::replace_with_block(Id construct, Id block) {
  const Id terminator = terminator_of(shader_, block);
  if (shader_.op(terminator) == Op::Exit && exit_label(shader_[terminator]) == construct) {
    forward_all(construct, terminator);
    inline_block(shader_, block, construct);
  } else {
    truncate_block(shader_, shader_[construct].next);
    shader_.move_before(construct, shader_[block].next, terminator);
  }
  shader_.remove(construct);
  progress = true;
}

// When one arm always leaves, the other can follow the if. If leaving is all that it does, it is a conditional exit.
void BranchPruning::straighten_if(Id id, const EdgeList& edges) {
  const Inst& inst = shader_[id];
  if (edges.size() > 1) return;
  const auto is_bare_exit = [&](size_t arm) { return shader_.op(next_code(shader_, inst.operand(arm))) == Op::Exit; };
  const auto is_unreachable = [&](size_t arm) {
    return shader_.op(next_code(shader_, inst.operand(arm))) == Op::Unreachable;
  };
  size_t staying = is_bare_exit(2) || is_unreachable(2) ? 1 : 2;
  if (!edges.empty()) staying = edges[0] == terminator_of(shader_, then_block(inst)) ? 1 : 2;
  if (!edges.empty() && edges[0] != terminator_of(shader_, inst.operand(staying))) return;
  const size_t leaving = 3 - staying;
  const Id stays = inst.operand(staying);

  if (is_bare_exit(leaving)) {
    const Id exit = terminator_of(shader_, inst.operand(leaving));
    Builder builder(shader_, id);
    const Id label = exit_label(shader_[exit]);
    const Id conditional = builder.exit_when(condition_of(inst), leaving == 1, label, edge_values(shader_[exit]));
    set_weights(shader_, conditional, weights_of(inst));
    add_edge(conditional, label);
    shader_.remove(exit);
  } else if (!is_unreachable(leaving)) {
    if (!edges.empty() && next_code(shader_, stays) == edges[0] && params_of(shader_, id).empty()) return;
    Builder builder(shader_, id);
    Id blocks[2] = {inst.operand(leaving), builder.new_block()};
    if (leaving == 2) std::swap(blocks[0], blocks[1]);
    const Id guard = builder.make_construct(Op::If, condition_of(inst), blocks, inst.literals());
    builder.move_to(blocks[staying - 1]);
    builder.exit(guard);
  }
  replace_with_block(id, stays);
}

}  // namespace sheen
