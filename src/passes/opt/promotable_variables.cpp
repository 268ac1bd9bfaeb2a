#include "passes/opt/promotable_variables.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/memory.h"
#include "ir/constants.h"
#include "ir/walk.h"

namespace sheen {
namespace {

// With variable pointers, a local array or struct may hold them, though no value may. split-variables frees those.
bool is_legal_only_in_memory(const Shader& shader, Id type) {
  if (!is_aggregate(shader, type) || shader.contents(type).any(Content::Handle)) return false;
  std::set<Id> seen;
  for (SmallVector<Id> pending{type}; !pending.empty();) {
    const Id part = without_array_levels(shader, take_last(pending));
    if (!shader.contents(part).any(Content::LogicalPointer) || !seen.insert(part).second) continue;
    if (shader.op(part) != Op::TypeStruct) {
      if (!type_allows(shader, part, TypeUse::Merge)) return false;
    } else {
      for (const Id member : shader[part].operands()) pending.push_back(member);
    }
  }
  return true;
}

}  // namespace

bool has_promotable_path(const Shader& shader, const Inst& chain) {
  Id type = held_type(shader, base_of(chain));
  for (const Id index : indices_of(chain)) {
    const std::optional<uint32_t> known = constant_index(shader, index);
    if (known ? *known >= element_count(shader, type) : !is_vector(shader, type)) return false;
    type = element_type(shader, type, known.value_or(0));
  }
  return true;
}

PromotableVariables::PromotableVariables(Shader& shader, Id function) : shader_(shader) {
  walk(shader, body_of(shader, function), *this);
}

void PromotableVariables::enter_loop(Id loop) {
  loops_[loop].first = static_cast<uint32_t>(writes_.size());
  ++open_loops_;
}

[[gnu::noinline]] void PromotableVariables::note_uses(Id user) {
  const Inst& inst = shader_[user];
  if (inst.has(Trait::Weak)) return;
  for (size_t index = 0; index < inst.operands().size(); ++index) {
    if (const uint32_t number = number_of(inst.operand(index))) note_use(user, index, number - 1);
  }
}

void PromotableVariables::enter_block(Id block) {
  open_blocks_.push_back(block);
  for (const Id value : shader_[block].operands()) {
    if (const uint32_t number = numbers_.get(value)) variables_[number - 1].promotable = false;
  }
}

// Keeps each variable once, so that an outer loop does not go through an inner one's stores again.
void PromotableVariables::leave(Id construct) {
  if (shader_.op(construct) != Op::Loop) return;
  Range& range = loops_[construct];
  const uint32_t first_write = std::exchange(range.first, static_cast<uint32_t>(loop_writes_.size()));
  ++stamp_;
  for (const uint32_t index : std::span(writes_).subspan(first_write)) {
    Variable& variable = variables_[index];
    if (std::exchange(variable.stamp, stamp_) != stamp_) loop_writes_.push_back(index);
    variable.deepest_writing_loop =
        std::max(variable.deepest_writing_loop, static_cast<uint32_t>(open_blocks_.size()) + 1);
  }
  range.count = static_cast<uint32_t>(loop_writes_.size()) - range.first;
  writes_.resize(first_write);
  if (--open_loops_ > 0) writes_.insert(writes_.end(), loop_writes_.begin() + range.first, loop_writes_.end());
}

void PromotableVariables::exclude_carried() {
  for (Variable& variable : variables_) variable.promotable &= variable.depth() >= variable.deepest_writing_loop;
}

void PromotableVariables::declare(Id id) {
  const Inst& inst = shader_[id];
  const Id type = pointee_type(shader_, inst.type);
  // A variable that holds a handle or a pointer is there to be optimised away: SPIR-V for Vulkan has none.
  const bool can_be_value = type && (type_allows(shader_, type, TypeUse::Merge) ||
                                     (shader_.contents(type).any(Content::Handle | Content::LogicalPointer) &&
                                      !is_legal_only_in_memory(shader_, type)));
  variables_.push_back(
      {id, can_be_value && !inst.flags.any(Flag::Pinned), static_cast<uint32_t>(open_blocks_.size()), {}});
  numbers_[id] = static_cast<uint32_t>(variables_.size());
  if (!inst.operands().empty()) note_access(variables_.back(), true);
}

void PromotableVariables::note_use(Id user, size_t operand, uint32_t index) {
  const Inst& inst = shader_[user];
  Variable& variable = variables_[index];
  if (operand == 0 && is_access_chain(inst.op) && has_promotable_path(shader_, inst)) {
    numbers_[user] = index + 1;
    if (inst.operands().size() > 1 && !constant_index(shader_, inst.operands().back())) unknown_lanes_[user] = true;
  } else if (operand == 0 && (inst.op == Op::Load || inst.op == Op::Store) && is_plain_access(inst)) {
    note_access(variable, inst.op == Op::Store && pointer_of(inst) == variable.id);
    if (inst.op == Op::Store && open_loops_ > 0) writes_.push_back(index);
  } else {
    variable.promotable = false;
  }
}

void PromotableVariables::note_access(Variable& variable, bool stores_all) {
  if (!std::exchange(variable.accessed, true)) {
    if (stores_all) variable.home_block = open_blocks_.back();
    variable.home_depth = static_cast<uint32_t>(open_blocks_.size());
  } else if (variable.home_depth > open_blocks_.size() ||
             open_blocks_[variable.home_depth - 1] != variable.home_block) {
    variable.home_block = {};
  }
}

}  // namespace sheen
