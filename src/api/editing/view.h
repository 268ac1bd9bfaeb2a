// What the files behind sheen/ir.h share. In the namespace sheen::ir, Op and Builder are the public ones.
#pragma once

#include "api/module_state.h"
#include "ir/control_flow.h"
#include "ir/types.h"
#include "support/error.h"

namespace sheen::ir {

static_assert(static_cast<size_t>(Op::Invalid) == static_cast<size_t>(sheen::Op::Removed));
constexpr Op outer(sheen::Op op) { return static_cast<Op>(op); }
// Throws unless it is a real op.
sheen::Op inner(Op op);
std::optional<Op> find_op_named(std::string_view name);

// Empty if there is none.
std::string_view name_of_enumerant(OperandKind kind, Word enumerant);
std::vector<uint32_t> bits_of(const std::vector<Word>& words);
SourcePlace source_place(const Shader& shader, Location location);

// What a Node stands for. A null or removed one, or one of a Module that has failed, is false.
struct View {
  explicit View(Node node) : state(State::of(node)) {
    if (state != nullptr && !state->failed) id = state->id(node);
    if (id && state->shader[id].removed()) id = {};
  }
  // For an edit of the module as a whole.
  explicit View(State& whole) : state(&whole) {}

  explicit operator bool() const { return static_cast<bool>(id); }
  Shader& shader() const { return state->shader; }
  Inst* operator->() const { return &state->shader[id]; }
  bool is(Op op) const { return id && outer(shader().op(id)) == op; }
  bool is_code() const { return id && !shader().is_global(id) && !is(Op::Block); }
  bool has_blocks() const { return is(Op::Function) || (id && shader()[id].has(Trait::Construct)); }

  // These throw an error at this Node's place in the source.
  [[noreturn]] void reject(std::string message) const { state->fail_at(id, std::move(message)); }
  Id require(Node node) const;
  std::vector<Id> require_all(const std::vector<Node>& nodes) const;
  Id require_type(Node type) const;
  // Checks the operands of what has been made. `what` starts the message.
  void check(Id made, std::string_view what) const;

  State* state;
  Id id;
};

// Runs `action`, which returns an Id or nothing. What it throws becomes the Module's error, and gives a null Node.
template <class Action>
Node edit(const View& view, Action action) {
  if (view.state == nullptr) return {};
  Id result;
  view.state->attempt([&] {
    view.state->edited = true;
    if constexpr (std::is_void_v<decltype(action(view))>) {
      action(view);
    } else {
      result = action(view);
    }
  });
  return view.state->failed ? Node() : view.state->node(result);
}

// The same, on an instruction inside a function or on a block.
template <class Action>
Node edit_code(Node node, Action action) {
  return edit(View(node), [&](const View& view) {
    if (!view || view.shader().is_global(view.id))
      fail("only an instruction inside a function can be edited, or be built before");
    return action(view);
  });
}

// The same for declarations, whose rules the verifier does not all know.
template <class Action>
Node edit_declarations(State& state, Action action) {
  state.needs_validator = true;
  return edit(View(state), action);
}
template <class Action>
Node edit_declarations(Node node, Action action) {
  return edit(View(node), [&](const View& view) {
    if (!view) fail("a Node that was removed cannot be edited");
    view.state->needs_validator = true;
    return action(view);
  });
}

// The one type or constant of this form.
Id intern_checked(const View& context, sheen::Op op, Id type, Ids operands, Words literals);
// A global with an identity of its own.
Id add_checked(const View& context, sheen::Op op, Id type, Ids operands, Words literals);
// Declares what a variable needs for its storage class and its type, and the writer cannot tell from the grammar.
void declare_variable_needs(Shader& shader, Id variable);
// Takes away a function's entry points and execution modes.
void forget_entry_points(Shader& shader, Id function);

}  // namespace sheen::ir
