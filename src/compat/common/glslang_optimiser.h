// What glslang's program and its library do to a module once it is made.
#pragma once

#include <optional>

#include "passes/interface/interface.h"
#include "sheen/compile.h"

namespace sheen {

inline bool leaves_module_alone(const Options& options) { return options.level == Level::Off && !options.strip_debug; }

// glslang's optimiser removes unused inputs and resources.
std::optional<KeptDeclarations> kept_by_glslang(const Options& options);

// Optimises and strips, as far as the options ask. Throws a CompileError.
std::string finish_as_glslang(std::string module, Options options, std::vector<Diagnostic>& warnings);

}  // namespace sheen
