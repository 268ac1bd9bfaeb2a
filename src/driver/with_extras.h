// What sheen-glslc needs beyond sheen/compile.h.
#pragma once

#include "glsl/extras.h"
#include "sheen/compile.h"

namespace sheen {

Result compile_with_extras(std::string_view path, std::string_view input, const Options& options,
                           const GlslExtras& extras);

// Runs only GLSL's preprocessor. The output is text.
Result preprocess(std::string_view path, std::string_view input, const Options& options, const GlslExtras& extras);

}  // namespace sheen
