// What the drop-ins need beyond sheen/compile.h to remove what spirv-opt and glslc remove (docs/guide/drop-ins.md).
#pragma once

#include <functional>

#include "passes/interface/interface.h"

namespace sheen {

// Whether spirv-opt's dead-code pass works on this module at all. If not, it leaves every declaration, and so does
// `glslc -O`. Ask before optimising, which drops unused extensions.
bool originals_drop_unused(const Shader& input);

// The declarations that only Sheen's optimiser made unused: an application that reflects the originals' output finds
// them. `read_input` gives the shader as it was before any pass, with the same ids.
std::vector<Id> find_spared(Shader& shader, bool originals_drop, const std::function<Shader()>& read_input);

// Removes what is unused, but for those. Returns them.
std::vector<Id> drop_as_the_originals(Shader& shader, KeptDeclarations kept, const std::function<Shader()>& read_input);

}  // namespace sheen
