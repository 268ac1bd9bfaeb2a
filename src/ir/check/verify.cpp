// The module-level half of the verifier; verify_body.cpp has the other.
#include "ir/check/verify.h"

#include "ir/annotations.h"
#include "ir/check/verify_state.h"
#include "ir/grammar.h"
#include "ir/types.h"

namespace sheen {
namespace check {
namespace {

bool belongs_in(const Inst& inst, Placement place) {
  if ((inst.op == Op::Variable || inst.op == Op::UntypedVariableKHR) && !inst.literals().empty())
    return place == (static_cast<Mode>(inst.literal(0)) == Mode::Function ? Placement::Code : Placement::Globals);
  const Placement own = placement_of(inst.op);
  return own == Placement::GlobalsOrCode ? place == Placement::Globals || place == Placement::Code : place == own;
}

void verify_grammar(const Inst& inst) {
  if (op_info(inst.op).has_type != static_cast<bool>(inst.type))
    fail("it must {}have a result type", inst.type ? "not " : "");
  size_t ids = inst.operands().size();
  std::span<const uint32_t> words = inst.literals();
  ShapeCursor cursor(inst.op);
  while (!cursor.done() && (cursor.at_id() ? ids > 0 : !words.empty())) {
    const size_t width = cursor.at_id() ? 0 : literal_width(cursor.kind(), words);
    if (cursor.at_id()) {
      --ids;
    } else if (width == 0) {
      fail("its string does not end");
    }
    cursor.advance(width == 0 ? 0 : words.front());
    words = words.subspan(width);
  }
  if (!cursor.may_end()) fail("it has too few operands");
  if (ids > 0 || !words.empty()) fail("it has too many operands");
}

void require_declared(const VerifyState& state, Id operand) {
  if (state.shader[operand].removed()) fail("it uses an instruction that was removed or replaced");
  if (!state.is_declared.get(operand)) fail("it uses {}, which is not declared yet", describe(state.shader, operand));
}

void declare(VerifyState& state, Id id) {
  if (!state.shader.is_global(id)) fail("it is global, but linked into a block");
  if (std::exchange(state.is_declared[id], true)) fail("it is listed twice");
}

void verify_global(VerifyState& state, Id id) {
  const Shader& shader = state.shader;
  const Inst& inst = shader[id];
  verify_form(state, id, Placement::Globals);
  if (!may_refer_forward(inst.op)) {
    for (const Id operand : inst.operands()) require_declared(state, operand);
  }
  if (inst.op != Op::TypePointer) check_instruction(shader, id);
  state.nesting.check(shader, id);
  if (inst.op == Op::ConstantNull && !has_any_decoration(shader, id) && inst.flags.empty() &&
      (is_scalar(shader, scalar_type(shader, inst.type)) || shader.op(inst.type) == Op::TypeMatrix))
    fail("a null scalar, vector or matrix must be spelled out as zeros");
  declare(state, id);
}

// Once everything is declared.
void verify_references(VerifyState& state, Id id) {
  const Inst& inst = state.shader[id];
  if (may_refer_forward(inst.op) && !inst.has(Trait::Weak)) {
    for (const Id operand : inst.operands()) require_declared(state, operand);
    check_instruction(state.shader, id);
  }
  verify_annotations(state, id);
}

void verify_function_header(VerifyState& state, Id function) {
  const Shader& shader = state.shader;
  const Inst& inst = shader[function];
  if (inst.op != Op::Function || inst.operands().size() != 2 || inst.literals().size() != 1)
    fail("it must be a Function with a type, a body and a control");
  require_declared(state, inst.operand(0));
  const Inst& type = shader[inst.operand(0)];
  if (type.op != Op::TypeFunction || type.operand(0) != inst.type) fail("its result does not match its function type");
  declare(state, function);
}

void verify_section(VerifyState& state, const std::vector<Id>& ids, Placement place) {
  for (const Id id : ids) {
    state.current = id;
    verify_form(state, id, place);
    const std::span<const Id> operands = state.shader[id].operands();
    for (size_t index = 0; index < operands.size(); ++index) {
      const bool is_interface = place == Placement::EntryPoints && index > 0;
      if (!is_interface || !state.shader[operands[index]].removed()) require_declared(state, operands[index]);
    }
    check_instruction(state.shader, id);
  }
}

void verify_mode_targets(VerifyState& state) {
  const Shader& shader = state.shader;
  SideTable<bool> is_entry_point;
  for (const Id id : shader.entry_points) is_entry_point[shader[id].operand(0)] = true;
  for (const Id id : shader.execution_modes) {
    state.current = id;
    if (!is_entry_point.get(shader[id].operand(0))) fail("its target is not an entry point");
  }
}

// Takes away the functions that nothing left calls. What remains is in, or called from, a cycle.
void verify_no_recursion(VerifyState& state) {
  const Shader& shader = state.shader;
  SideTable<uint32_t> callers;
  SideTable<uint32_t> first_call;  // the calls of one function are adjacent
  for (auto index = static_cast<uint32_t>(state.calls.size()); index-- > 0;) {
    ++callers[shader[state.calls[index].call].operand(0)];
    first_call[state.calls[index].caller] = index;
  }
  std::vector<Id> uncalled;
  for (const Id function : shader.functions) {
    if (callers[function] == 0) uncalled.push_back(function);
  }
  while (!uncalled.empty()) {
    const Id function = take_last(uncalled);
    for (size_t at = first_call[function]; at < state.calls.size() && state.calls[at].caller == function; ++at) {
      const Id callee = shader[state.calls[at].call].operand(0);
      if (--callers[callee] == 0) uncalled.push_back(callee);
    }
  }
  for (const Call& call : state.calls) {
    if (callers[call.caller] == 0) continue;
    state.function = call.caller;
    state.current = call.call;
    fail("it is reached by recursion");
  }
}

void for_each_listed(VerifyState& state, const std::vector<Id>& ids, void (*action)(VerifyState&, Id)) {
  for (const Id id : ids) {
    state.current = id;
    if (!state.shader[id].removed() || &ids != &state.shader.globals) action(state, id);
  }
}

void verify_module(VerifyState& state) {
  const Shader& shader = state.shader;
  for_each_listed(state, shader.globals, verify_global);
  for_each_listed(state, shader.functions, verify_function_header);
  for_each_listed(state, shader.globals, verify_references);
  for_each_listed(state, shader.functions, verify_annotations);
  verify_section(state, shader.preamble, Placement::Preamble);
  verify_section(state, shader.entry_points, Placement::EntryPoints);
  verify_section(state, shader.execution_modes, Placement::ExecutionModes);
  verify_mode_targets(state);
  verify_section(state, shader.source_notes, Placement::SourceNotes);
  for (const Id function : shader.functions) {
    state.function = state.current = function;
    verify_body(state);
  }
  verify_no_recursion(state);
}

}  // namespace

void verify_form(const VerifyState& state, Id id, Placement place) {
  const Inst& inst = state.shader[id];
  if (!belongs_in(inst, place)) fail("it cannot stand {} a function", place == Placement::Code ? "in" : "outside");
  for (const Id operand : inst.operands()) {
    if (operand.index >= state.shader.id_bound()) fail("it uses an id that does not exist");
  }
  if (inst.type) require_declared(state, inst.type);
  if (is_grammar_op(inst.op) && inst.op != Op::Switch) verify_grammar(inst);
}

void verify_annotations(VerifyState& state, Id target) {
  for (const Id id : annotations_of(state.shader, target)) {
    verify_form(state, id, Placement::Annotations);
    if (state.shader[id].operand(0) != target) fail("one of its annotations has another target");
    if (!is_stale(state.shader, state.shader[id])) check_instruction(state.shader, id);
  }
}

}  // namespace check

void check_declaration(const Shader& shader, Id id) {
  check::verify_grammar(shader[id]);
  check_instruction(shader, id);
}

void verify(const Shader& shader) {
  check::VerifyState state{shader};
  try {
    check::verify_module(state);
  } catch (const CompileError& error) {
    const std::string function = state.function ? formatted("in function {}, ", describe(shader, state.function)) : "";
    throw VerifyError(formatted("{}at {}: {}", function, describe(shader, state.current), error.what()), state.current);
  }
}

}  // namespace sheen
