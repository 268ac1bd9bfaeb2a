#pragma once

#include "ir/shader.h"
#include "support/error.h"

namespace sheen {

class VerifyError : public CompileError {
 public:
  VerifyError(const std::string& message, Id at) : CompileError(message), at_(at) {}
  // The instruction or block at fault.
  Id at() const { return at_; }

 private:
  Id at_;
};

// Checks the whole shader: structure, visibility (dominance), types and deref modes. Throws a VerifyError that names
// the first fault. Operands must be up to date (resolve_all_operands).
void verify(const Shader& shader);

// Checks that one instruction of SPIR-V's grammar, global or in a function, has operands of the kinds and types that
// its op requires, and throws a CompileError otherwise. Its operand counts must fit the grammar, and its operands and
// type must have passed already. Control flow, Function and Return are not its business. The reader calls this on every
// instruction, so it is quick, and passes may rely on whatever it checks.
void check_instruction(const Shader& shader, Id id);

// The same for a type or a constant, whose operand counts are checked too.
void check_declaration(const Shader& shader, Id id);

}  // namespace sheen
