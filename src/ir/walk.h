// Walks over a function's tree in program order, without recursion.
#pragma once

#include <type_traits>

#include "ir/control_flow.h"
#include "support/small_vector.h"

namespace sheen {

// Calls, where the visitor has them:
//   enter_block(block), leave_block(block)   around each block, the root included
//   visit(id)                                on each instruction; on a construct, before its blocks
//   leave(construct)                         after a construct's blocks, before its Params
//
// A visitor that sets the constant `visits_only_outline` gets just the instructions that have Trait::Outline.
// The operands of the others may stay out of date.
//
// Unless the shader is const, the operands of an instruction or block are up to date (Shader::replace) when the visitor
// gets it, and the visitor may edit the function:
// - If visit() removes its instruction, the walk goes on with whatever stands in its place. So replacement code is
//   visited too, and other code inserted before the current instruction is not.
// - If leave() removes its construct, the walk goes on with what followed the construct when it was removed.
//
// An id that was kept from before a walk goes through Shader::resolve before it is assigned to an operand.
template <class ShaderType, class Visitor>
void walk(ShaderType& shader, Id root_block, Visitor& visitor) {
  struct Open {
    Id construct;
    uint32_t next_block;
  };
  SmallVector<Open, 32> open;

  [[maybe_unused]] const uint64_t edits_before = shader.edit_count();
  [[maybe_unused]] const uint64_t fresh_at = shader.fresh_at(root_block);
  const auto refresh = [&]([[maybe_unused]] auto& inst) {
    if constexpr (!std::is_const_v<ShaderType>) {
      assert(shader.edit_count() != fresh_at || !shader.has_stale_operand(inst));
      if (shader.edit_count() != fresh_at) shader.resolve_operands(inst);
    }
  };
  const auto enter = [&](Id block) {
    refresh(shader[block]);
    if constexpr (requires { visitor.enter_block(block); }) visitor.enter_block(block);
    return shader[block].next;
  };

  constexpr bool skips = requires { requires Visitor::visits_only_outline; };

  for (Id id = enter(root_block);;) {
    if constexpr (skips) {
      while (!shader[id].has(Trait::Outline)) id = shader[id].next;
    }
    auto& inst = shader[id];
    if (inst.op != Op::Block) [[likely]] {
      Id before = inst.prev;
      refresh(inst);
      visitor.visit(id);
      if (inst.removed()) {
        while (shader[before].removed()) before = shader[before].prev;
        id = shader[before].next;
      } else if (inst.has(Trait::Construct)) {
        open.push_back({id, 1});
        id = enter(blocks_of(inst).front());
      } else {
        id = inst.next;
      }
      continue;
    }
    if constexpr (requires { visitor.leave_block(id); }) visitor.leave_block(id);
    if (open.empty()) break;
    const Id construct = open.back().construct;
    if (const std::span<const Id> blocks = blocks_of(shader[construct]); open.back().next_block < blocks.size()) {
      id = enter(blocks[open.back().next_block++]);
      continue;
    }
    open.pop_back();
    if constexpr (requires { visitor.leave(construct); }) visitor.leave(construct);
    id = shader[construct].next;
    while (shader[id].removed()) id = shader[id].next;
  }
  if constexpr (!std::is_const_v<ShaderType> && !skips) {
    if (shader.edit_count() == edits_before && shader.op(shader[root_block].owner()) == Op::Function)
      shader.mark_fresh(root_block);
  }
}

// Calls `action` on every instruction and every Block from `root_block` down, with the freedoms of walk().
template <class ShaderType, class Action>
void for_each_in_block(ShaderType& shader, Id root_block, Action action) {
  struct {
    Action& action;
    void enter_block(Id block) { action(block); }
    void visit(Id id) { action(id); }
  } visitor{action};
  walk(shader, root_block, visitor);
}

template <class ShaderType, class Action>
void for_each_in_function(ShaderType& shader, Id function, Action action) {
  for_each_in_block(shader, body_of(shader, function), action);
}

template <class ShaderType, class Action>
void for_each_in_shader(ShaderType& shader, Action action) {
  for (const Id function : shader.functions) for_each_in_function(shader, function, action);
}

// The same for an action that returns whether it changed anything. Returns whether any call did.
template <class Action>
bool change_each(Shader& shader, Id function, Action action) {
  bool progress = false;
  for_each_in_function(shader, function, [&](Id id) { progress |= action(id); });
  return progress;
}

// In program order.
template <class Predicate>
std::vector<Id> find_in_function(Shader& shader, Id function, Predicate matches) {
  std::vector<Id> found;
  for_each_in_function(shader, function, [&](Id id) {
    if (matches(id)) found.push_back(id);
  });
  return found;
}

template <class Predicate>
bool any_in_shader(Shader& shader, Predicate matches) {
  bool found = false;
  for_each_in_shader(shader, [&](Id id) { found = found || matches(shader[id]); });
  return found;
}

// Brings every operand up to date. Code that takes a const Shader (the verifier, the printer) needs this first.
inline void resolve_all_operands(Shader& shader, Id function) {
  if (shader.fresh_at(body_of(shader, function)) != shader.edit_count())
    for_each_in_function(shader, function, [](Id /*id*/) {});
}
inline void resolve_all_operands(Shader& shader) {
  for (const Id function : shader.functions) resolve_all_operands(shader, function);
}

}  // namespace sheen
