// The passes that change what an application sees of a shader, so no level runs them. They take any IR.
#pragma once

#include "passes/edit/pass_context.h"
#include "sheen/lowering.h"

namespace sheen {

// What stays although nothing uses it. The workgroup size, what is linked and an output with an initialiser always do.
struct KeptDeclarations {
  bool variables = false;
  bool interface = false;  // the variables that an entry point lists
  bool outputs = false;    // those of them that are outputs
  bool bindings = false;   // the variables with a descriptor set or a binding
  bool types = false;      // and so the specialisation constants that give their lengths
  bool spec_constants = false;
  std::vector<Id> others;
};

// Global variables and specialisation constants.
std::vector<Id> find_unused_declarations(Shader& shader, const KeptDeclarations& kept);
// Removes them, from the interfaces too.
bool remove_unused_declarations(Shader& shader, const KeptDeclarations& kept);

// Removes the global variables, of the chosen modes, that no code names.
bool remove_unused_variables(PassContext& context, const LoweringOptions::UnusedVariables& options);

// Takes out of each entry point's interface what its own code never names. The variables stay declared.
bool trim_interfaces(Shader& shader, Ids kept = {});

bool lower_atomic_counters(PassContext& context, const LoweringOptions::AtomicCounters& options);
// That, and whatever else makes a shader for OpenGL one for Vulkan without moving any other resource. It refuses the
// rest, which opengl_to_vulkan (stages.h) deals with first.
bool port_to_vulkan(PassContext& context, const LoweringOptions::AtomicCounters& counters, bool origin_is_ported);

}  // namespace sheen
