// What the parts of the verifier share.
#pragma once

#include <vector>

#include "ir/check/nesting.h"
#include "ir/placement.h"
#include "ir/shader.h"

namespace sheen::check {

struct Call {
  Id caller;
  Id call;
};

// Its checks throw a plain CompileError; verify() adds `function` and `current` to the message.
struct VerifyState {
  const Shader& shader;
  Id function;
  Id current;
  SideTable<bool> is_declared;  // the globals and functions met so far
  std::vector<Call> calls;
  TypeNesting nesting;
};

// That an instruction belongs in this place, its ids exist, its type is declared and its operands fit the grammar.
void verify_form(const VerifyState& state, Id id, Placement place);
void verify_annotations(VerifyState& state, Id target);
// The body of `state.function`, whose own operands have passed.
void verify_body(VerifyState& state);

}  // namespace sheen::check
