// Removes the declarations that no code needs. Unlike the other passes, these change what an application sees of a
// shader, so only the drop-ins run them. They take any IR.
#pragma once

#include "ir/shader.h"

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

// Takes out of each entry point's interface what its own code never names. The variables stay declared.
bool trim_interfaces(Shader& shader, Ids kept = {});

}  // namespace sheen
