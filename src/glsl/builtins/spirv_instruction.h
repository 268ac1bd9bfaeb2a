// Functions that GL_EXT_spirv_intrinsics declares as one instruction.
#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"
#include "ir/op.h"
#include "support/id.h"

namespace sheen::glsl {

struct Checker;
struct Emitter;

struct SpirvInstruction {
  Op op = Op::Nop;        // Nop after a mistake
  std::string_view set;   // of an ExtInst
  uint32_t number = 0;    // within that set
  bool variadic = false;  // a call may have more arguments than the function has parameters
};

// Null if the declaration has no spirv_instruction(...).
const SpirvInstruction* check_spirv_instruction(Checker& checker, const syntax::Function& syntax);

// These take a Call of such a function, whose arguments have been converted.
void check_spirv_call(Checker& checker, Expression& call);
Id emit_spirv_call(Emitter& emitter, const Expression& call);

}  // namespace sheen::glsl
