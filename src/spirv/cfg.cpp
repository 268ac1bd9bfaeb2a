#include "spirv/cfg.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "support/error.h"

namespace sheen {
namespace {

bool ends_block(Op op) {
  return op == Op::Branch || op == Op::BranchConditional || op == Op::Switch || has_trait(op, Trait::Terminator);
}

bool is_undeclared_join(const CfgBlock& block) { return block.forward_edges > 1 && !block.is_declared_target; }

}  // namespace

void Cfg::load(uint32_t offset, uint32_t lead) {
  blocks_.clear();
  successors_.clear();
  phis_.clear();
  large_phis_.clear();
  for (RawInst raw = decoder_.binary.at(offset); raw.op != Op::FunctionEnd; raw = decoder_.binary.at(offset)) {
    if (raw.op == Op::Label) {
      offset = scan_block(offset, std::exchange(lead, 0));
      continue;
    }
    if (!decoder_.is_debug(raw)) fail("this instruction is outside any block");
    decoder_.foresee(raw);
    if (lead == 0) lead = offset;
    offset = raw.end();
  }
  if (blocks_.empty()) fail("the function has no body, and is not imported");
  link_blocks();
  count_edges();
  if (std::ranges::any_of(blocks_, is_undeclared_join)) find_joins();
}

// Blocks refer to each other by label until link_blocks().
uint32_t Cfg::scan_block(uint32_t offset, uint32_t lead) {
  RawInst raw = decoder_.binary.at(offset);
  CfgBlock block{
      .label = raw.word(0), .lead = lead, .begin = raw.end(), .first_phi = static_cast<uint32_t>(phis_.size())};
  decoder_.define(block.label, IdKind::Label).index = static_cast<uint32_t>(blocks_.size());
  for (raw = decoder_.binary.at(raw.end()); !ends_block(raw.op); raw = decoder_.binary.at(raw.end())) {
    if (raw.op == Op::Label || raw.op == Op::FunctionEnd) fail("block %{} has no terminator", block.label);
    if (block.merge_instruction != 0 && !decoder_.is_debug(raw))
      fail("a merge instruction must be followed by a branch");
    if (raw.op == Op::SelectionMerge || raw.op == Op::LoopMerge) block.merge_instruction = raw.offset;
    if (raw.op == Op::Phi) phis_.push_back(raw.offset);
    decoder_.foresee(raw);
  }
  block.phi_count = static_cast<uint32_t>(phis_.size()) - block.first_phi;
  scan_terminator(raw, block);
  blocks_.push_back(block);
  return raw.end();
}

void Cfg::scan_terminator(const RawInst& raw, CfgBlock& block) {
  block.terminator = raw.offset;
  block.first_successor = static_cast<uint32_t>(successors_.size());
  if (raw.op == Op::Branch) successors_.push_back(raw.word(0));
  if (raw.op == Op::BranchConditional || raw.op == Op::Switch) successors_.push_back(raw.word(1));
  if (raw.op == Op::BranchConditional) successors_.push_back(raw.word(2));
  if (raw.op == Op::Switch) {
    // Its type says how to read the cases.
    if (decoder_.entry(raw.word(0)).kind == IdKind::Undefined) fail("%{} is not defined before this use", raw.word(0));
    const size_t width = case_width(raw);
    for (size_t index = 2; index < raw.words.size(); index += width + 1) successors_.push_back(raw.word(index + width));
  }
  block.successor_count = static_cast<uint32_t>(successors_.size()) - block.first_successor;
}

BlockIndex Cfg::block_of(uint32_t label) {
  const IdEntry& entry = decoder_.entry(label);
  if (entry.kind != IdKind::Label || entry.index >= blocks_.size() || blocks_[entry.index].label != label) {
    fail("%{} is not a block of this function", label);
  }
  if (entry.index == 0) fail("nothing may branch to a function's first block");
  return entry.index;
}

void Cfg::link_blocks() {
  for (CfgBlock& block : blocks_) {
    const Op terminator = decoder_.binary.at(block.terminator).op;
    for (BlockIndex& successor : std::span(successors_).subspan(block.first_successor, block.successor_count)) {
      successor = block_of(successor);
    }
    if (block.merge_instruction == 0) {
      if (terminator == Op::Switch) fail("a switch needs an OpSelectionMerge");
      continue;
    }
    const RawInst merge = decoder_.binary.at(block.merge_instruction);
    const Op other_branch = merge.op == Op::LoopMerge ? Op::Branch : Op::Switch;
    if (terminator != Op::BranchConditional && terminator != other_branch)
      fail("it is followed by the wrong kind of branch");
    block.merge = block_of(merge.word(0));
    if (merge.op == Op::LoopMerge) block.continue_target = block_of(merge.word(1));
    if (block.merge == block.continue_target || merge.word(0) == block.label)
      fail("the merge block is inside its construct");
  }
}

// A depth-first search: an edge to a block that is still open is a back edge.
void Cfg::count_edges() {
  struct Mark {
    bool seen = false;
    bool open = false;
    BlockIndex counted_from = no_block;
  };
  struct Visit {
    BlockIndex block;
    uint32_t next_successor;
  };
  std::vector<Mark> marks(blocks_.size());
  std::vector<Visit> path = {{0, 0}};
  while (!path.empty()) {
    const BlockIndex from = path.back().block;
    const CfgBlock& block = blocks_[from];
    if (path.back().next_successor < block.successor_count) {
      const BlockIndex to = successors(from)[path.back().next_successor++];
      if (!marks[to].seen) path.push_back({to, 0});
      marks[to].open |= !std::exchange(marks[to].seen, true);
      continue;
    }
    const bool is_switch = decoder_.binary.at(block.terminator).op == Op::Switch;
    for (const BlockIndex to : successors(from)) {
      if (marks[to].open && blocks_[to].continue_target == no_block) {
        fail("it branches back to %{}, which is not a loop header", blocks_[to].label);
      }
      if (!marks[to].open && std::exchange(marks[to].counted_from, from) != from) ++blocks_[to].forward_edges;
      blocks_[to].is_declared_target |= is_switch;
    }
    if (block.merge != no_block) blocks_[block.merge].is_declared_target = true;
    if (block.continue_target != no_block && block.continue_target != from) {
      blocks_[block.continue_target].is_declared_target = true;
    }
    marks[from].open = false;
    path.pop_back();
  }
}

// Real edges, and those from a header to its merge block and continue target where these can be reached.
template <class Action>
void Cfg::for_each_structural_successor(BlockIndex block, Action action) const {
  for (const BlockIndex successor : successors(block)) action(successor);
  for (const BlockIndex declared : {blocks_[block].continue_target, blocks_[block].merge}) {
    if (declared != no_block && blocks_[declared].forward_edges > 0) action(declared);
  }
}

std::vector<BlockIndex> Cfg::structural_post_order() const {
  struct Step {
    BlockIndex block;
    bool finishing;
  };
  std::vector<BlockIndex> order;
  std::vector<bool> seen(blocks_.size());
  for (std::vector<Step> steps = {{0, false}}; !steps.empty();) {
    const Step step = take_last(steps);
    if (step.finishing) order.push_back(step.block);
    if (seen[step.block]) continue;
    seen[step.block] = true;
    steps.push_back({step.block, true});
    for_each_structural_successor(step.block, [&](BlockIndex successor) { steps.push_back({successor, false}); });
  }
  return order;
}

// Without back edges the graph is acyclic, so one pass in reverse post-order finds the dominators.
void Cfg::find_joins() {
  const std::vector<BlockIndex> order = structural_post_order();
  std::vector<uint32_t> rank(blocks_.size());
  for (uint32_t index = 0; index < order.size(); ++index) rank[order[index]] = index;
  std::vector<BlockIndex> dominator(blocks_.size(), no_block);
  std::vector<BlockIndex> last_predecessor(blocks_.size(), no_block);
  const auto common_dominator = [&](BlockIndex first, BlockIndex second) {
    while (first != second) {
      BlockIndex& later = rank[first] < rank[second] ? first : second;
      later = dominator[later];
    }
    return first;
  };
  for (const BlockIndex block : std::views::reverse(order)) {
    if (is_undeclared_join(blocks_[block])) {
      blocks_[block].next_join = std::exchange(blocks_[dominator[block]].first_join, block);
    }
    for_each_structural_successor(block, [&](BlockIndex successor) {
      if (rank[successor] >= rank[block]) return;
      // Climbing from each predecessor to the dominator found so far would be quadratic in a long run of breaks.
      const BlockIndex last = std::exchange(last_predecessor[successor], block);
      const BlockIndex common = last == no_block ? block : common_dominator(last, block);
      if (last == no_block || rank[common] > rank[dominator[successor]]) dominator[successor] = common;
    });
  }
}

uint32_t Cfg::incoming(const RawInst& phi, BlockIndex from) {
  constexpr size_t longest_to_search = 34;
  const uint32_t label = blocks_[from].label;
  if (phi.words.size() <= longest_to_search) {
    for (size_t index = 3; index < phi.words.size(); index += 2) {
      if (phi.words[index] == label) return phi.words[index - 1];
    }
  } else {
    const auto key = [&](uint32_t parent) { return pair_key(Id{phi.offset}, Id{parent}); };
    if (!large_phis_.contains(key(phi.words[3]))) {
      for (size_t index = 3; index < phi.words.size(); index += 2)
        large_phis_[key(phi.words[index])] = phi.words[index - 1];
    }
    if (const auto found = large_phis_.find(key(label)); found != large_phis_.end()) return found->second;
  }
  fail("it has no value for the edge from %{}", label);
}

}  // namespace sheen
