// Repairs that make the IR whole again after reading or an edit, or fit to be written. Each has a file of its own.
#pragma once

#include "ir/shader.h"

namespace sheen {

// Derefs and handles cannot pass through a Param, but they can be made again from the same operands.
bool is_rebuilt(const Shader& shader, Id value);

// Makes every value visible where it is used. A value that dominates a use outside its block is carried out through
// Params, and a deref or handle is rebuilt at the use. Throws a CompileError if a value does not dominate its use.
// Only the `strays` are suspected of being used outside their blocks.
void repair_ssa(Shader& shader, Id function, Ids strays);

// Gives every deref the mode of the variable that it starts from. Whatever changes a variable's mode calls this.
bool fixup_deref_modes(Shader& shader);
bool fixup_deref_modes(Shader& shader, Id function);

// Whether a call passes a pointer of another storage class where its callee expects a Function pointer, as DXC does.
bool has_mismatched_pointer(const Shader& shader, const Inst& call);

// Gives each such call a copy of its callee that takes what it is passed, so that no pass meets a false mode.
void match_pointer_arguments(Shader& shader);

// Removes the non-semantic instructions that name something removed, and in turn those that name them.
void remove_orphans(Shader& shader);

// In the IR an exit may leave any number of constructs. SPIR-V can leave the innermost construct, break or continue the
// innermost loop, and break the innermost switch through ifs. This makes every other exit go in such steps, with a flag
// where one is needed.
// It also brings every operand up to date, which the writer relies on.
bool legalize_exits(Shader& shader, Id function);

// Makes each entry point list, once, every variable that it uses and that the module's version wants listed, and none
// that the version forbids. Unused variables stay listed.
void complete_interfaces(Shader& shader);

}  // namespace sheen
