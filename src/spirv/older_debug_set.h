// How OpenCL.DebugInfo.100 differs from NonSemantic.Shader.DebugInfo.100, whose ops the IR has. The numbers of their
// instructions agree.
#pragma once

#include "ir/shader.h"

namespace sheen {

enum class OlderOperand : char {
  Same = 'i',
  Number = 'n',     // a literal, for which the IR has a constant
  Composite = 'c',  // the type that a member or base belongs to; the IR has it as the instruction's scope
  Function = 'f',   // what a DebugFunction describes; the IR has a DebugFunctionDefinition there
};

inline bool is_in_older_set(Op op) {
  return has_trait(op, Trait::Weak) && op_info(op).number <= op_info(Op::DebugSource).number;
}

// The role of an operand, by its place in the older form.
OlderOperand older_operand(Op op, size_t index);

// Calls `action(role, id)` for each operand of a global's older form. The id of a Function is none.
template <class Action>
void for_each_older_operand(const Shader& shader, const Inst& inst, Action action) {
  // The older DebugTypeBasic has no flags.
  std::span<const Id> rest = inst.op == Op::DebugTypeBasic ? inst.operands().first(3) : inst.operands();
  for (size_t index = 0;; ++index) {
    const OlderOperand role = older_operand(inst.op, index);
    if (role == OlderOperand::Composite || role == OlderOperand::Function) {
      action(role, role == OlderOperand::Composite ? shader[inst.location()].scope : Id{});
    } else if (rest.empty()) {
      return;
    } else {
      action(role, rest.front());
      rest = rest.subspan(1);
    }
  }
}

}  // namespace sheen
