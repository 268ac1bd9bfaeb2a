// Structured control flow (docs/reference/ir.md). A function is a tree: a Block is a list of instructions that ends in
// a terminator, and a construct is an instruction that owns blocks.
//
//   op                  operands                          literals
//   Function            function type, body               function control
//   Block               values for its params on entry    for a case: is default, then 64-bit case values
//   If                  condition, then, else             selection control
//   Switch              selector, cases...                selection control
//   Loop                body                              loop control and its parameters
//   Scope               body                              ScopeKind
//   Exit                label, values...
//   ExitIf, ExitUnless  label, condition, values...
//
// A label is an enclosing construct (control goes on after it), the next case of an enclosing switch (fallthrough) or
// the body of a loop (the next iteration; only that body's terminator may name it). The Params of a label are the run
// of Param instructions that follows it, and receive the exit's values. Those of a function's body are its parameters.
//
// A value is visible from its definition to the end of its block, nested blocks included, and nowhere else.
#pragma once

#include "ir/chain.h"
#include "ir/shader.h"

namespace sheen {

enum class ScopeKind : uint8_t {
  Plain,
  // What follows it in its loop's body was a continue construct, and may be written as one. That saves instructions but
  // promises less reconvergence, so no other scope may.
  Continue,
};

inline bool is_exit(Op op) { return op == Op::Exit || op == Op::ExitIf || op == Op::ExitUnless; }
inline bool is_conditional_exit(Op op) { return op == Op::ExitIf || op == Op::ExitUnless; }
decltype(auto) exit_label(AnyInst auto& exit) { return exit.operand(0); }
decltype(auto) exit_condition(AnyInst auto& exit) { return exit.operand(1); }

// The condition of an If, or the selector of a Switch.
decltype(auto) condition_of(AnyInst auto& branch) { return branch.operand(0); }
decltype(auto) then_block(AnyInst auto& branch) { return branch.operand(1); }
decltype(auto) else_block(AnyInst auto& branch) { return branch.operand(2); }

// An edge is an exit, or a Block in its role as the way into itself.
inline size_t first_edge_value(Op edge) {
  if (edge == Op::Block) return 0;
  return edge == Op::Exit ? 1 : 2;
}
inline std::span<Id> edge_values(Inst& edge) { return edge.operands().subspan(first_edge_value(edge.op)); }
inline std::span<const Id> edge_values(const Inst& edge) { return edge.operands().subspan(first_edge_value(edge.op)); }

// The blocks of a construct or function.
inline std::span<const Id> blocks_of(const Inst& owner) {
  return owner.operands().subspan(owner.op == Op::Loop || owner.op == Op::Scope ? 0 : 1);
}
// The only block of a function, loop or scope.
inline Id body_of(const Shader& shader, Id owner) { return shader[owner].operands().back(); }
inline Id terminator_of(const Shader& shader, Id block) { return shader[block].prev; }
// The construct that a label belongs to. Any instruction but a Block gives itself.
inline Id construct_of(const Shader& shader, Id label) {
  return shader.op(label) == Op::Block ? shader[label].owner() : label;
}

inline bool is_param(const Inst& inst) { return inst.op == Op::Param; }
inline bool is_not_block(const Inst& inst) { return inst.op != Op::Block; }

inline Chain<is_param> params_of(const Shader& shader, Id label) { return {shader, shader[label].next}; }
// The instructions directly in a block, Params included.
inline Chain<is_not_block> instructions_in(const Shader& shader, Id block) { return {shader, shader[block].next}; }

// The first instruction after a label's Params.
inline Id after_params(const Shader& shader, Id label) {
  Id id = shader[label].next;
  while (shader.op(id) == Op::Param) id = shader[id].next;
  return id;
}

inline Id start_of(const Shader& shader, Id function) { return after_params(shader, body_of(shader, function)); }
// The next instruction after `id` that is neither a Param nor debug information. Ask this, and not `next`, about the
// shape of code: debug information must not change the answer.
inline Id next_code(const Shader& shader, Id id) {
  id = after_params(shader, id);
  while (shader[id].has(Trait::Weak)) id = shader[id].next;
  return id;
}

// Likewise backward, except that it stops at a Param.
inline Id previous_code(const Shader& shader, Id id) {
  id = shader[id].prev;
  while (shader[id].has(Trait::Weak)) id = shader[id].prev;
  return id;
}

inline bool is_default_case(const Inst& block) { return block.literal(0) != 0; }
inline size_t case_value_count(const Inst& block) { return block.literals().size() / 2; }
// Zero-extended from the selector's width.
inline uint64_t case_value(const Inst& block, size_t index) {
  return block.literal(1 + 2 * index) | uint64_t{block.literal(2 + 2 * index)} << 32;
}

inline ScopeKind scope_kind(const Inst& scope) { return static_cast<ScopeKind>(scope.literal(0)); }

inline bool is_return(Op op) { return op == Op::Return || op == Op::ReturnValue; }
// As opposed to a Param where paths meet, or any other value.
inline bool is_function_parameter(const Shader& shader, Id id) {
  if (shader.op(id) != Op::Param) return false;
  while (shader.op(id) == Op::Param) id = shader[id].prev;
  return shader.op(id) == Op::Block && shader.op(shader[id].owner()) == Op::Function;
}

// Whether a function, loop, if or switch has this hint in its control mask.
template <class Mask>
bool asks_for(const Inst& owner, Mask hint) {
  return (owner.literal(0) & static_cast<uint32_t>(hint)) != 0;
}

}  // namespace sheen
