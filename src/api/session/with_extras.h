// What the drop-ins need beyond sheen/compile.h.
#pragma once

#include "glsl/extras.h"
#include "passes/interface/interface.h"
#include "sheen/compile.h"

namespace sheen {

// With `kept`, the other unused declarations go, as they do in `glslc -O`.
Result compile_with_extras(std::string_view path, std::string_view input, const Options& options,
                           const GlslExtras& extras, const std::optional<KeptDeclarations>& kept = {});

// Runs only GLSL's preprocessor. The output is text.
Result preprocess(std::string_view path, std::string_view input, const Options& options, const GlslExtras& extras);

}  // namespace sheen
